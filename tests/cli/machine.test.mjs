// Kills, overlaps, odd files and limits: each note stays whole, and nothing but our own is removed.
import {
  chmodSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, cleanEnv, exec, note, PROJECT, reverify, today, write } from '../support/harness.mjs';
import { killUpdates } from '../support/kill.mjs';
import { copyBuilt } from '../support/package.mjs';
import { play } from '../support/play.mjs';
import { GATE, OTHER } from '../support/samples.mjs';
import { shifted, swap } from '../support/world.mjs';

const fileOf = (w, id = 'one') => join(w.dir, `research/${id}.md`);
const stores = (w) => readdirSync(join(w.dir, '.reverify/reverify-cache')).filter((name) => name.endsWith('.git'));

const savedAs = (encode) => async (w) => {
  const repo = shifted(w);
  const text = (source, lastVerified) => encode(note('one', [source], { summary: 'Café', lastVerified }));
  write(fileOf(w), text(repo.cite('gate.py:12-17')));
  await w.run('update');
  expect(readFileSync(fileOf(w))).toEqual(text({ ...repo.cite('gate.py:15-20', 1), date: today }, today));
};

play({
  'update is killed at random moments': async (w) => expect((await killUpdates(w, 12)).killed).toBeGreaterThan(0),
  'compiled code is kept beside the program, which runs the same when that is damaged or cannot be kept': async (w) => {
    const [copy, compiled] = [join(w.root, 'copy'), join(w.root, 'copy/dist/compiled')];
    copyBuilt(copy);
    symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    const options = { cwd: w.dir, env: cleanEnv({ NODE_COMPILE_CACHE: undefined }) };
    const check = () => exec(process.execPath, [join(copy, 'dist/cli.js'), 'check', 'one'], options);
    const right = { code: 0, stderr: '', stdout: expect.stringContaining('gate.py:15-20') };
    expect(await check()).toMatchObject(right);
    const kept = globSync('*/*', { cwd: compiled });
    expect(kept).not.toEqual([]);
    for (const file of kept) truncateSync(join(compiled, file), 100);
    expect(await check()).toMatchObject(right);
    rmSync(compiled, { recursive: true });
    write(compiled, 'in the way');
    expect(await check()).toMatchObject(right);
  },
  'a note that is edited while update is fetching is not overwritten': async (w) => {
    const text = w.note('one', [shifted(w).cite('gate.py:12-17')]);
    w.refuse = () => void w.write('one', `${text}A new thought.\n`);
    expect(await w.run('update')).toMatchObject({ code: 2, stderr: expect.stringContaining('edited while') });
    expect(w.read('one')).toBe(`${text}A new thought.\n`);
  },
  'a write that is cut short, as on a full disk, leaves the note as it was': async (w) => {
    const text = w.note('one', [shifted(w).cite('gate.py:12-17')], { body: 'Long. '.repeat(50_000) });
    await w.check();
    const run = await exec('bash', ['-c', 'ulimit -f 100 && exec "$0" "$1" update', process.execPath, CLI], {
      cwd: w.dir,
      env: cleanEnv(),
    });
    expect([run.code, w.read('one'), readdirSync(join(w.dir, 'research'))]).toEqual([2, text, ['one.md']]);
  },
  'without git the job cannot be done, and no source is blamed': async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    expect(await reverify(w.dir, ['check'], { PATH: w.root })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: 'reverify: git is not on the PATH; install git 2.32 or later\n',
    });
  },
  "a file's mode survives": async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    chmodSync(fileOf(w), 0o640);
    await w.run('update');
    expect([statSync(fileOf(w)).mode & 0o777, w.read('one').includes('15-20')]).toEqual([0o640, true]);
  },
  'a note in Windows-1252 stays in it': savedAs((text) => Buffer.from(text, 'latin1')),
  'a note in UTF-16 stays in it': savedAs((text) => Buffer.from(`\uFEFF${text}`, 'utf16le')),
  'a note whose encoding cannot hold the new path is left alone': async (w) => {
    const bytes = Buffer.from(
      note('one', [w.upstream([{ 'gate.py': GATE }, { 'gate.py': null, '門.py': GATE }]).cite('gate.py:12-17')], {
        summary: 'Café',
      }),
      'latin1',
    );
    write(fileOf(w), bytes);
    expect((await w.run('update')).stderr).toContain('save it as UTF-8');
    expect(readFileSync(fileOf(w))).toEqual(bytes);
  },
  'a symbolic link out of the folder is neither read nor written through': async (w) => {
    const text = note('outside', [shifted(w).cite('gate.py:12-17')]);
    write(join(w.root, 'outside/a.md'), text);
    w.write('one', text);
    symlinkSync(join(w.root, 'outside/a.md'), fileOf(w, 'linked'));
    symlinkSync(join(w.root, 'outside'), join(w.dir, 'research/folder'));
    expect((await w.run('update')).stdout).toMatch(/linked\.md: a symbolic link/);
    rmSync(join(w.dir, '.reverify'), { recursive: true });
    symlinkSync(join(w.root, 'outside'), join(w.dir, '.reverify'));
    expect((await w.run('check')).code).toBe(2);
    expect([readdirSync(join(w.root, 'outside')), readFileSync(join(w.root, 'outside/a.md'), 'utf8')]).toEqual([
      ['a.md'],
      text,
    ]);
  },
  "mending the state removes nothing of the user's, wherever it is": async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    write(join(w.dir, '.gitignore'), 'mine\n');
    await w.check(['--state', '.']);
    const cache = join(w.dir, 'reverify-cache');
    write(join(cache, 'mine.txt'), 'Mine');
    for (const file of readdirSync(cache, { recursive: true }).filter((name) =>
      /\.pack$|findings$|contents$/.test(name),
    )) {
      chmodSync(join(cache, file), 0o644);
      truncateSync(join(cache, file), 40);
    }
    expect((await w.check(['--state', '.'])).of('one').outcome).toBe('verified');
    expect([readFileSync(join(w.dir, '.gitignore'), 'utf8'), existsSync(join(cache, 'mine.txt'))]).toEqual([
      'mine\n',
      true,
    ]);
  },
  'a cached verdict that was altered is not believed': async (w) => {
    await w.expect(
      w.upstream([{ 'gate.py': GATE }, { 'gate.py': swap(GATE, '30', '60') }]).cite('gate.py:23-28'),
      'changed',
    );
    const file = join(w.dir, '.reverify/reverify-cache', stores(w)[0], 'findings');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('"changed"', '"moved"'));
    expect((await w.check()).of('one').outcome).toBe('stale');
  },
  'a repository that nobody cites any more is dropped, but not by a check of one note': async (w) => {
    w.note('one', [shifted(w).cite('gate.py:12-17')]);
    w.note('two', [shifted(w, { name: 'acme/second' }).cite('gate.py:12-17')]);
    await w.check();
    rmSync(fileOf(w, 'two'));
    await w.check(['one']);
    expect(stores(w)).toHaveLength(2);
    await w.check();
    expect(stores(w)).toHaveLength(1);
  },
  'what is over a limit is refused, and nothing else': async (w) => {
    const repo = w.upstream([
      { 'gate.py': GATE, 'huge.txt': 'x\n'.repeat(9 * 2 ** 20), 'line.js': 'x'.repeat(2_100_000) },
      { 'other.py': OTHER },
    ]);
    w.note('long', [repo.cite('gate.py:3')], { body: 'x'.repeat(2 ** 21) });
    w.note('many', Array(1001).fill(repo.cite('gate.py:3')));
    w.note('files', [
      repo.cite('huge.txt:1'),
      repo.cite('line.js:1'),
      repo.cite(`gate.py:${'1,'.repeat(2001)}`),
      repo.cite('gate.py:3'),
    ]);
    const { of } = await w.check();
    expect([
      of('long').reason,
      of('many').reason,
      ...of('files').sources.map(({ reason, verdict }) => reason ?? verdict),
    ]).toEqual([...Array(5).fill(expect.stringContaining('over the limit')), 'unchanged']);
  },
  'without a config, the notes are the Markdown that git does not ignore': async (w) => {
    const page = note('page', [{ url: 'https://example.com/post' }]);
    rmSync(join(w.dir, 'reverify.yml'));
    mkdirSync(join(w.dir, 'built'));
    for (const file of ['a.md', 'built/b.md']) write(join(w.dir, file), page);
    write(join(w.dir, '.gitignore'), 'built\n');
    await exec('git', ['init', '-q', w.dir]);
    expect((await w.check()).notes.map(({ file }) => file)).toEqual(['a.md']);
  },
});
