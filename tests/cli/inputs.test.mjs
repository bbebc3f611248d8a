// Notes as people really write them.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { note, today, write } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { shifted, swap } from '../support/world.mjs';

const spelled =
  (change, expected = { verdict: 'moved' }) =>
  (w) => {
    const source = shifted(w).cite('gate.py:12-17');
    return w.expect({ ...source, ...change(source) }, expected);
  };

const saved = (change) => async (w) => {
  w.write('one', change(note('one', [shifted(w).cite('gate.py:12-17')])));
  const found = (await w.check()).of('one');
  assert.deepEqual([found?.outcome, found?.sources[0]?.now], ['verified', 'gate.py:15-20'], found?.reason);
};

play({
  'a summary with a colon in it is read, and survives an update': async (w) => {
    const repo = shifted(w);
    const summary = '`Gate` declares `listChanged: true`, and the reason: none.';
    w.note('one', [repo.cite('gate.py:12-17')], { summary });
    assert.equal((await w.check()).of('one').summary, summary);
    await w.run('update');
    assert.equal(
      w.read('one'),
      note('one', [{ ...repo.cite('gate.py:15-20', 1), date: today }], { summary, lastVerified: today }),
    );
  },
  ...Object.fromEntries(
    Object.entries({ 'a leading zero': /^0\d{7}/, 'an exponent': /^\de\d{6}/ }).map(([kind, hash]) => [
      `an unquoted commit with ${kind}`,
      (w) => {
        const repo = w.upstream();
        repo.commit({ 'gate.py': GATE }, { hash });
        repo.commit({ 'gate.py': HEADER + GATE });
        return w.expect(repo.cite('gate.py:12-17'), 'moved');
      },
    ]),
  ),
  'a commit in capitals': spelled(({ commit }) => ({ commit: commit.toUpperCase() })),
  'a url that ends in .git': spelled(({ url }) => ({ url: `${url}.git` })),
  'a url with www, a last slash and #readme': spelled(({ url }) => ({ url: `${url.replace('//', '//www.')}/#readme` })),
  'a range copied from a permalink': spelled(() => ({ path: 'gate.py#L12-L17' }), {
    verdict: 'moved',
    now: 'gate.py#L15-L20',
  }),
  'a range with an en dash and spaces': spelled(() => ({ path: './gate.py:3, 12–17' })),
  'a range written backwards': spelled(() => ({ path: 'gate.py:17-12' }), 'broken'),
  'two files in one path': (w) =>
    w.expect(
      w
        .upstream([{ 'gate.py': GATE, 'b/gate.py': GATE }, { 'b/gate.py': HEADER + GATE }])
        .cite('gate.py:12-17, b/gate.py:3,23-28'),
      { verdict: 'moved', now: 'gate.py:12-17, b/gate.py:6,26-31' },
    ),
  'a file name with @ and %2F': (w) =>
    w.expect(
      w.upstream([{ 'patches/@a%2Fsdk@1.2.patch': GATE }, { 'gate.py': GATE }]).cite('patches/@a%2Fsdk@1.2.patch:3'),
      'unchanged',
    ),
  'a /tree/<sha> url cites the past': (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': '' }]);
    return w.expect({ ...repo.cite('gate.py:12-17'), url: `${repo.url}/tree/${repo.commits[0].sha}` }, 'frozen');
  },
  'a pin on a tag is frozen only if the title names the tag': async (w) => {
    const repo = shifted(w);
    repo.git('tag', 'v2.2.0', repo.commits[0].sha);
    await w.expect({ ...repo.cite('gate.py:12-17'), title: 'tag v2.2.0, Gate.ask' }, 'frozen');
    await w.expect(repo.cite('gate.py:12-17'), 'moved');
  },
  'a note that also rests on an open discussion is not renewed': async (w) => {
    const repo = shifted(w);
    w.note('one', [repo.cite('gate.py:12-17'), { url: `${repo.url}/pull/7` }]);
    assert.equal((await w.check()).of('one').outcome, 'skipped');
  },
  'saved with a byte order mark and CRLF': saved((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'saved with spaces after every line': saved((text) => text.replaceAll('\n', '  \n')),
  'saved with a blank line above the frontmatter': saved((text) => `\n${text}`),
  'saved with an unindented list': saved((text) => text.replace(/^ {2}/gm, '')),
  'saved with a timestamp for a date': saved((text) => text.replace(/date: (.*)/, 'date: $1T00:00:00.000Z')),
  'saved with no id': saved((text) => swap(text, 'id: one\n', '')),
  'one unreadable note names its line, and stops no other': async (w) => {
    const text = w.note('good', [shifted(w).cite('gate.py:12-17')]);
    w.write('bad', swap(swap(text, 'id: good', 'id: bad'), '    path:', '   path:'));
    const report = await w.check();
    assert.deepEqual([report.of('bad').outcome, report.of('good').outcome], ['blocked', 'verified']);
    assert.match(report.of('bad').reason, /\b10\b/);
  },
  'other Markdown is not a note, and finding no note at all is an error': async (w) => {
    write(join(w.dir, 'research/README.md'), '# Notes\n\n---\n\nThey live here.\n');
    assert.equal((await w.run('check')).code, 2);
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    assert.deepEqual(
      (await w.check()).notes.map((n) => n.id),
      ['one'],
    );
  },
  'no config is needed': async (w) => {
    rmSync(join(w.dir, 'reverify.yml'));
    w.note('one', [{ url: 'https://example.com/post' }]);
    assert.equal((await w.check()).of('one').outcome, 'skipped');
  },
  'a mistyped setting names the right one': async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    w.configure('maxopen: 3\n');
    const { code, stderr } = await w.run('check');
    assert.equal(code, 2);
    assert.match(stderr, /maxOpen/);
  },
});
