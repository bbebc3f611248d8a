import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reverify, write } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { CHANGED } from '../support/two-notes.mjs';

function twoNotes(w) {
  const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
  w.note('a-holds', [repo.cite('gate.py:23-28')]);
  w.note('differs', [repo.cite('gate.py:12-17')], { body: 'It logs. It says `"decline"`. It ends.' });
  return repo;
}

play({
  'text has the problems first, then what to run, then one summary line': async (w) => {
    twoNotes(w);
    expect((await w.run('check')).stdout).toBe(
      'stale research/differs.md\n  changed     acme/widget gate.py:12-17 → gate.py:15-20 (line 7)\n\n' +
        'Read what changed: reverify check research/differs.md\nRenew 1 verified note: reverify update\n2 notes: 1 stale, 1 verified\n',
    );
  },
  'a named note has a coloured diff, and the sentence that is probably wrong': async (w) => {
    twoNotes(w);
    const { stdout } = await reverify(w.dir, ['check', 'differs'], { FORCE_COLOR: '1' });
    for (const part of [
      '\x1b[32m+            return {"action": "open"}',
      ' It says `"decline"`.\n',
      'reverify accept research/differs.md',
    ])
      expect(stdout).toContain(part);
  },
  'Markdown has the evidence': async (w) => {
    twoNotes(w);
    expect((await w.run('check', '--format', 'markdown')).stdout).toMatch(
      /## Stale \(1\)[\s\S]*> It says `"decline"`\.[\s\S]*```diff[\s\S]*## Verified \(1\)/,
    );
  },
  'a permalink is checked without a note, and is told where it is now': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': null, 'net/gate.py': HEADER + GATE }]);
    const { code, stdout } = await w.run('check', `${repo.url}/blob/${repo.commits[0].sha}/gate.py#L12-L17`);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining(`now at ${repo.url}/blob/${repo.commits[1].sha}/net/gate.py#L15-L20`),
    ]);
    expect((await w.run('check', `${repo.url}/blob/main/gate.py`)).code).toBe(2);
  },
  'a usage error exits 2, and help has examples': async (w) => {
    expect((await w.run('check', '--format', 'xml')).code).toBe(2);
    expect(await w.run('accept', '--help')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('reverify accept gate'),
    });
  },
  'four shards merged give the report of one run, and a missing one is unreachable': async (w) => {
    const repos = [...'abcdefgh'].map((name, i) =>
      w.upstream([{ 'gate.py': GATE }, { 'gate.py': i ? HEADER + GATE : CHANGED }], { name: `acme/${name}` }),
    );
    for (const [i, repo] of repos.entries())
      w.note(`n${i}`, [repo.cite('gate.py:12-17'), repos.at(i - 1).cite('gate.py:3'), { url: 'https://example.com' }], {
        body: '`"decline"`',
      });
    const fetchedBy = new Map();
    for (const shard of [1, 2, 3, 4]) {
      w.refuse = (path) => void fetchedBy.set(`${path.split('/')[2]} ${shard}`);
      const { stdout, code } = await w.run('check', '--shard', `${shard}/4`, '--format', 'json');
      expect(code).toBe(0);
      write(join(w.dir, `reports/${shard}.json`), stdout);
    }
    expect(fetchedBy.size).toBe(8);
    const whole = await w.check();
    w.refuse = () => 503;
    expect((await w.check(['--reports', 'reports'])).notes).toEqual(whole.notes);
    const { notes } = await w.check(['--reports', 'reports/1.json']);
    const own = JSON.parse(readFileSync(join(w.dir, 'reports/1.json'), 'utf8')).notes;
    expect(notes).toEqual(own);
    expect(
      notes.flatMap(({ sources }) => sources).filter(({ verdict }) => verdict === 'unreachable').length,
    ).toBeGreaterThan(0);
  },
  'a folder that moved holds, and one whose line ends changed does too': async (w) => {
    const repo = w.upstream([
      { 'a/gate.py': GATE, 'b/x.py': HEADER },
      { 'a/gate.py': null, 'lib/a/gate.py': GATE, 'b/x.py': HEADER.replaceAll('\n', '\r\n') },
    ]);
    await w.expect(repo.cite('a, b'), { verdict: 'moved', now: 'lib/a, b' });
  },
  'of two new copies, neither is taken for the code': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': null, 'a/gate.py': GATE, 'b/gate.py': GATE }]);
    await w.expect(repo.cite('gate.py:12-17'), 'gone');
  },
  'a copy that existed at the pin is no move, even once it is renamed': async (w) => {
    const repo = w.upstream([
      { 'src/gate.py': GATE, 'vendor/x/gate.py': GATE },
      { 'src/gate.py': null, 'vendor/x/gate.py': null, 'vendor/y/gate.py': GATE },
    ]);
    await w.expect(repo.cite('src/gate.py:12-17'), 'gone');
  },
  'a frozen rule names a note and a path together': async (w) => {
    const repo = twoNotes(w);
    w.configure('frozen:\n  - { note: differs, path: "*.py" }\n  - { repository: acme/other }\n');
    w.note('third', [repo.cite('gate.py:12-17')]);
    expect((await w.check()).notes.map(({ sources }) => sources[0].verdict)).toEqual(['moved', 'frozen', 'changed']);
  },
});
