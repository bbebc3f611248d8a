// What `update` and `accept` write into a note, byte for byte.
import assert from 'node:assert/strict';
import { note, today } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { swap } from '../support/world.mjs';

const CHANGED = HEADER + swap(GATE, '"decline"', '"open"');
const repinned = (repo, path) => ({ ...repo.cite(path, repo.commits.length - 1), date: today });

/** A note as the site publishes it: the status line and the source list repeat the frontmatter, and the prose names a commit too. */
const published = (
  { url, commit, path, date },
  { status = 'current', lastVerified = '2026-01-05', updated = '2026-01-07', prose },
) => `---
id: one
title: The gate declines browser requests
summary: It answers \`decline\`, whatever the user wants.
specVersions:
  - 2025-11-25
sources:
  - url: ${url}
    title: gate.py, the callback
    commit: ${commit}
    path: ${path}
    date: ${date}
  - url: ${url}
    title: a recorded run
    path: gate.py
    date: 2026-01-04
status: ${status}
lastVerified: ${lastVerified}
canonical: https://example.com/research/one
last-updated: ${updated}
---

# The gate declines browser requests

Kind: gap · Status: ${status} · Last verified: ${lastVerified} · Revisions: \`2025-11-25\`

It has done so since \`${prose}\`, and on 2026-01-05 that was still current.

## Sources

- [gate.py, the callback](${url}), commit \`${commit}\`, \`${path}\`, ${date}
- [a recorded run](${url}), \`gate.py\`, 2026-01-04
`;

async function updates(w, expected, id = 'one') {
  await w.run('update');
  assert.equal(w.read(id), expected);
}

play({
  'a note that holds is re-pinned, and a second update changes nothing': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    w.note('one', [repo.cite('gate.py:3,12-17')]);
    const expected = note('one', [repinned(repo, 'gate.py:6,15-20')], { lastVerified: today });
    await updates(w, expected);
    await updates(w, expected);
  },
  'check writes to no note': async (w) => {
    const before = w.note('one', [w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]).cite('gate.py:12-17')]);
    assert.equal((await w.check()).of('one').outcome, 'stale');
    assert.equal(w.read('one'), before);
  },
  'a stale note changes its status and keeps every pin and date': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    const sources = [repo.cite('gate.py:12-17'), repo.cite('gate.py:23-28')];
    w.note('one', sources);
    await updates(w, note('one', sources, { status: 'stale' }));
  },
  'the status for changed code is a setting': async (w) => {
    w.configure('changedStatus: needs-review\n');
    const sources = [w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]).cite('gate.py:12-17')];
    w.note('one', sources);
    await updates(w, note('one', sources, { status: 'needs-review' }));
  },
  'a published note is re-pinned in its body too, but not in its prose': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    const source = repo.cite('gate.py:12-17');
    w.write('one', published(source, { prose: source.commit }));
    await updates(
      w,
      published(repinned(repo, 'gate.py:15-20'), { prose: source.commit, lastVerified: today, updated: today }),
    );
  },
  'a published note is marked stale in its body too': async (w) => {
    const source = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]).cite('gate.py:12-17');
    w.write('one', published(source, { prose: source.commit }));
    await updates(w, published(source, { prose: source.commit, status: 'stale', updated: today }));
  },
  'a byte order mark, CRLF, comments, quotes and flow style survive': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    const text = ({ url, commit, path, date }, verified) =>
      `\uFEFF---\n# Résumé 😀 of the gate\nid:   one\nsources:\n- { url: ${url}, commit: '${commit}', path: "${path}", date: ${date} } # read twice\n\nstatus: current\nlastVerified: "${verified}"   # by hand\n---\nBody  \n\n\nno newline`.replaceAll(
        '\n',
        '\r\n',
      );
    w.write('one', text(repo.cite('gate.py:12-17'), '2026-01-05'));
    await updates(w, text(repinned(repo, 'gate.py:15-20'), today));
  },
  ...Object.fromEntries(
    Object.entries({ digits: /^[1-9]\d{7}/, 'an exponent': /^[1-9]\d{4}e\d\d/ }).map(([kind, hash]) => [
      `a new pin that looks like a number (${kind}) is quoted`,
      async (w) => {
        const repo = w.upstream([{ 'gate.py': GATE }]);
        const sha = repo.commit({ 'gate.py': HEADER + GATE }, { hash });
        w.note('one', [repo.cite('gate.py:12-17')]);
        await updates(
          w,
          note('one', [{ ...repinned(repo, 'gate.py:15-20'), commit: `"${sha.slice(0, 8)}"` }], {
            lastVerified: today,
          }),
        );
      },
    ]),
  ),
  'a full hash stays full, and a source with no date gains none': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    const source = (at, path) => ({ url: repo.url, commit: repo.commits[at].sha, path });
    w.note('one', [source(0, 'gate.py:12-17')]);
    await updates(w, note('one', [source(1, 'gate.py:15-20')], { lastVerified: today }));
  },
  'a permalink url is re-pinned as a permalink': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    w.note('one', [{ url: `${repo.url}/blob/${repo.commits[0].sha}/gate.py#L12-L17` }]);
    await updates(
      w,
      note('one', [{ url: `${repo.url}/blob/${repo.commits[1].sha}/gate.py#L15-L20` }], { lastVerified: today }),
    );
  },
  'a frozen source keeps its pin while the rest of the note is re-pinned': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    repo.git('tag', 'v1.0.0', repo.commits[0].sha);
    const release = { ...repo.cite('gate.py:12-17'), url: `${repo.url}/tree/v1.0.0` };
    w.note('one', [release, repo.cite('gate.py:23-28')]);
    await updates(w, note('one', [release, repinned(repo, 'gate.py:26-31')], { lastVerified: today }));
  },
  'a note with a source that could not be reached is left alone': async (w) => {
    const history = [{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }];
    const [up, down] = [
      w.upstream(history).cite('gate.py:12-17'),
      w.upstream(history, { name: 'acme/down' }).cite('gate.py:12-17'),
    ];
    w.refuse = (path) => (path.includes('/down') ? 503 : undefined);
    w.note('two', [up]);
    await updates(w, w.note('one', [up, down]));
    assert.match(w.read('two'), new RegExp(`lastVerified: ${today}`));
  },
  'a note that a person marked stale stays stale, even when named': async (w) => {
    const before = w.note(
      'one',
      [w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]).cite('gate.py:12-17')],
      { status: 'stale' },
    );
    assert.notEqual((await w.run('update', 'one')).code, 2);
    assert.equal(w.read('one'), before);
  },
  'accept pins to the commit that was shown, not to a later one': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    w.note('one', [repo.cite('gate.py:12-17')], { status: 'stale' });
    assert.equal((await w.check(['one'])).of('one').sources[0].verdict, 'changed');
    const expected = note('one', [repinned(repo, 'gate.py:15-20')], { lastVerified: today });
    repo.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
    assert.equal((await w.run('accept', 'one')).code, 0);
    assert.equal(w.read('one'), expected);
    assert.equal((await w.check()).of('one').outcome, 'stale');
  },
  'accept refuses what nobody was shown, and code that is gone': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE, README: 'Widget\n' }, { 'gate.py': null }]);
    const before = w.note('one', [repo.cite('gate.py:12-17')]);
    assert.match((await w.run('accept', 'one')).stderr, /check/);
    await w.check(['one']);
    assert.notEqual((await w.run('accept', 'one')).code, 0);
    assert.equal(w.read('one'), before);
  },
});
