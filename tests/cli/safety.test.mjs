// Notes and upstream code are other people's text, networks fail, and state gets damaged.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { random } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { serve } from '../support/upstream.mjs';
import { shifted, swap } from '../support/world.mjs';

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((file) => join(dir, file))
    .filter((file) => statSync(file).isFile());

play({
  'frontmatter in JavaScript is not run': async (w) => {
    const mark = join(w.root, 'ran');
    for (const language of ['js', 'javascript'])
      w.write(
        language,
        `---${language}\n{ id: process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(mark)}, ''), sources: [] }\n---\n`,
      );
    await w.expect(shifted(w).cite('gate.py:12-17'), 'moved');
    assert.ok(!existsSync(mark));
  },
  'a note cannot choose a local folder, a command or an option': async (w) => {
    const repo = shifted(w);
    const source = repo.cite('gate.py:12-17');
    const mark = join(w.root, 'ran');
    const urls = [`file://${repo.dir}`, repo.dir, `ext::touch ${mark}`, `--upload-pack=touch ${mark}`];
    w.note('one', [
      ...urls.map((url) => ({ ...source, url: `"${url}"` })),
      { ...source, commit: `--output=${mark}` },
      { ...source, path: '../../gate.py:1' },
    ]);
    assert.deepEqual(
      (await w.check()).of('one').sources.map((s) => s.verdict),
      Array(6).fill('broken'),
    );
    assert.ok(!existsSync(mark));
  },
  'a host is contacted only once the config lists it': async (w) => {
    const other = await serve(join(w.root, 'upstream'));
    try {
      const source = { ...shifted(w).cite('gate.py:12-17'), url: `${other.url}/acme/widget` };
      assert.match((await w.expect(source, 'broken')).reason, /hosts/);
      assert.equal(other.traffic.requests, 0);
      w.configure(`hosts: ["${other.url}"]\n`);
      await w.expect(source, 'moved');
    } finally {
      other.close();
    }
  },
  'the token reaches no other host, and no output': async (w) => {
    const token = 'ghs_notARealTokenJustForThisCheck';
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    const { stdout, stderr, of } = await w.check([], { GITHUB_TOKEN: token });
    assert.equal(of('one').outcome, 'verified');
    assert.deepEqual(w.server.traffic.authorizations, []);
    assert.ok(!(stdout + stderr).includes(token));
  },
  'a password prompt is an answer, not a wait': async (w) => {
    w.refuse = () => 401;
    await w.expect(shifted(w).cite('gate.py:12-17'), 'broken');
  },
  ...Object.fromEntries(
    [429, 502].map((status) => [
      `one ${status} is retried`,
      async (w) => {
        let requests = 0;
        w.refuse = () => (++requests === 2 ? status : undefined);
        await w.expect(shifted(w).cite('gate.py:12-17'), 'moved');
      },
    ]),
  ),
  'an outage at any request gives no other verdict than unreachable': async (w) => {
    const source = shifted(w).cite('gate.py:12-17');
    await w.expect(source, 'moved');
    const total = w.server.traffic.requests;
    for (const from of new Set([2, Math.ceil(total / 2), total - 1, total])) {
      let requests = 0;
      w.refuse = () => (++requests >= from ? 503 : undefined);
      assert.equal(
        (await w.check(['--state', `state-${from}`])).of('one').sources[0].verdict,
        'unreachable',
        `outage from request ${from}`,
      );
      w.refuse = () => undefined;
      assert.equal(
        (await w.check(['--state', `state-${from}`])).of('one').sources[0].verdict,
        'moved',
        `after the outage from request ${from}`,
      );
    }
  },
  'a server that never answers holds up no other repository': async (w) => {
    w.configure('timeoutSeconds: 3\n');
    w.note('one', [shifted(w).cite('gate.py:12-17'), shifted(w, { name: 'acme/silent' }).cite('gate.py:12-17')]);
    w.refuse = (path) => (path.includes('silent') ? new Promise(() => {}) : undefined);
    const report = await w.check();
    assert.deepEqual(
      report.of('one').sources.map((s) => s.verdict),
      ['moved', 'unreachable'],
    );
  },
  'damaged state costs time only': async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    await w.check(['--state', 'kept']);
    for (const file of filesIn(join(w.dir, 'kept'))) {
      rmSync(file);
      writeFileSync(file, '{"cut off');
    }
    assert.equal((await w.check(['--state', 'kept'])).of('one').sources[0].now, 'gate.py:15-20');
  },
  'three runs at once share one state': async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    const reports = await Promise.all([w.check(), w.check(), w.check()]);
    assert.deepEqual(
      reports.map((r) => r.of('one').outcome),
      Array(3).fill('verified'),
    );
  },
  'upstream rewrote its history between runs': async (w) => {
    const repo = shifted(w);
    await w.expect(repo.cite('gate.py:12-17'), 'moved');
    repo.git('reset', '-q', '--hard', 'HEAD~');
    repo.commit({ 'gate.py': swap(GATE, '"decline"', '"open"') });
    await w.expect(repo.cite('gate.py:12-17'), 'changed');
  },
  'upstream code cannot write to the terminal': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }]);
    repo.commit({ 'gate.py': swap(GATE, '"decline"', '"\x1b]0;title\x07\x1b[2J"') }, { message: 'Clear \x1b[2J' });
    w.note('one', [repo.cite('gate.py:12-17')]);
    const { stdout, stderr } = await w.run('check', 'one');
    assert.match(stdout, /"decline"/);
    for (const command of ['\x1b]0;', '\x1b[2J', '\x07']) assert.ok(!(stdout + stderr).includes(command));
  },
  'a new file name cannot write YAML into the note': async (w) => {
    w.note('one', [w.upstream([{ 'gate.py': GATE }, { 'gate.py': null, '*a #b.py': GATE }]).cite('gate.py:12-17')]);
    await w.run('update');
    const { verdict, path } = (await w.check()).of('one').sources[0];
    assert.deepEqual([verdict, path], ['unchanged', '*a #b.py:12-17']);
  },
  'frontmatter that expands without end is refused': async (w) => {
    const levels = [...'bcdefghijk'].map((name, i) => `${name}: &${name} [${Array(9).fill(`*${'abcdefghij'[i]}`)}]`);
    w.write('one', `---\nid: one\na: &a [x]\n${levels.join('\n')}\nsources: *k\n---\n`);
    const report = await w.check();
    assert.equal(report.of('one').outcome, 'blocked');
  },
  'a 60,000-line file rewritten around the range': async (w) => {
    const table = (seed) =>
      ((next) =>
        Array.from({ length: 30_000 }, () => `row_${Math.floor(next() * 500)} = ${Math.floor(next() * 9)}\n`).join(''))(
        random(seed),
      );
    w.note('one', [
      w
        .upstream([{ 'big.py': table(1) + GATE + table(2) }, { 'big.py': HEADER + table(3) + GATE + table(4) }])
        .cite('big.py:30012-30017'),
    ]);
    const report = await w.check();
    assert.equal(report.of('one').sources[0].now, 'big.py:30015-30020');
  },
});
