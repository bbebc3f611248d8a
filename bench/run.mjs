// Benchmarks on generated repositories, served on loopback. bench/nights.mjs and bench/accuracy.mjs also take real ones.
//   npm run bench -- [startup] [scale] [giant] [growth] [limits] [kill]
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, cleanEnv, exec, note, PROJECT, random, scratch, write } from '../tests/support/harness.mjs';
import { killUpdates } from '../tests/support/kill.mjs';
import { git } from '../tests/support/upstream.mjs';
import { daysAgo, World } from '../tests/support/world.mjs';
import { addCommits, FUNCTION_LINES, functions, project } from './generate.mjs';

const upstream = (w, name) => join(w.root, `upstream/acme/${name}.git`);
const cite = (name, commit, path, age) => ({
  url: `https://github.com/acme/${name}`,
  commit: `"${commit.slice(0, 10)}"`,
  path,
  date: daysAgo(age),
});
const nthFunction = (n) => `${n * FUNCTION_LINES + 1}-${n * FUNCTION_LINES + 6}`;
const clearState = (w) => rmSync(join(w.dir, '.reverify'), { recursive: true, force: true });

async function measure(w, label, args, { env, node = [] } = {}) {
  const before = { ...w.server.traffic };
  const run = await exec(process.execPath, ['--require', join(import.meta.dirname, 'peak.cjs'), ...node, ...args], {
    cwd: w.dir,
    env: cleanEnv(env),
  });
  if (run.code !== 0 && run.code !== 1) throw new Error(`${label}: ${run.stderr.slice(-500)}`);
  const traffic = `${w.server.traffic.requests - before.requests} requests, ${((w.server.traffic.bytes - before.bytes) / 1e6).toFixed(1)} MB down`;
  console.log(
    `${label.padEnd(44)} ${run.seconds.toFixed(2).padStart(6)} s, ${/peak .*/.exec(run.stderr)}, ${traffic}; ${/\d+ (?:notes?: [\w ,]+|sources)/.exec(run.stdout) ?? ''}`,
  );
  return run;
}

async function median(command, args, cwd) {
  const times = [];
  for (let i = 0; i < 21; i++) {
    const { code, stderr, seconds } = await exec(command, args, { cwd, env: cleanEnv() });
    if (code !== 0) throw new Error(`${args.join(' ')}: exit ${code}: ${stderr.slice(-500)}`);
    times.push(seconds * 1000);
  }
  return times.sort((a, b) => a - b)[10];
}

async function startup(w) {
  const { all, edits } = project(1, 50);
  w.note('one', [cite('a', addCommits(upstream(w, 'a'), [[9, all]]), `pkg0/module0.py:${nthFunction(3)}`, 9)]);
  addCommits(upstream(w, 'a'), [[1, edits(50)]]);
  git(w.root, 'init', '-q', '--bare', 'query');
  const bare = await median(process.execPath, ['-e', '']);
  const query = await median(
    'git',
    ['fetch', '-q', `${w.server.url}/acme/a`, '+HEAD:refs/latest'],
    join(w.root, 'query'),
  );
  const [help, one] = [
    await median(process.execPath, [CLI, '--help']),
    await median(process.execPath, [CLI, 'check', 'research/one.md'], w.dir),
  ];
  console.log(
    `node ${bare.toFixed(0)} ms, ref query ${query.toFixed(0)} ms; --help ${help.toFixed(0)} ms (${(help / bare).toFixed(1)}x node)`,
  );
  console.log(`one note, warm: ${one.toFixed(0)} ms (${(one / (bare + query)).toFixed(1)}x node and the query)`);
}

async function scale(w) {
  const pins = Array.from({ length: 100 }, (_, i) => {
    const { all, edits } = project(i + 1, 50);
    const pin = addCommits(upstream(w, `r${i}`), [[30, all]]);
    addCommits(
      upstream(w, `r${i}`),
      Array.from({ length: 10 }, (_, day) => [20 - day, edits(3)]),
    );
    return pin;
  });
  const below = (
    (next) => (limit) =>
      Math.floor(next() * limit)
  )(random(1));
  for (const count of [1000, 10_000]) {
    const sources = Array.from({ length: count * 5 }, () =>
      ((r, f) => cite(`r${r}`, pins[r], `pkg${f % 10}/module${f}.py:${nthFunction(below(20))}`, 30))(
        below(100),
        below(50),
      ),
    );
    for (let n = 0; n < count; n++) w.note(`n${n}`, sources.slice(n * 5, n * 5 + 5));
    write(join(w.dir, 'citations.json'), JSON.stringify(sources).replaceAll('\\"', ''));
    const library = `import { verify } from ${JSON.stringify(join(PROJECT, 'dist/index.js'))}; import { readFileSync } from 'node:fs';
      console.log((await verify(JSON.parse(readFileSync('citations.json')), { mirrors: { 'https://github.com/': '${w.server.url}' } })).length, 'sources');`;
    const ways = {
      check: [[CLI, 'check']],
      library: [['--input-type=module', '-e', library]],
      Action: [
        [join(PROJECT, 'dist/action.js')],
        { env: { INPUT_COMMAND: 'check', RUNNER_TEMP: join(w.root, `runner${count}`) } },
      ],
      'run --dry-run': [[CLI, 'run', '--dry-run']],
      update: [[CLI, 'update']],
    };
    for (const [way, [args, options]] of Object.entries(ways)) {
      clearState(w);
      await measure(w, `${count} notes, cold, ${way}`, args, options);
      if (way === 'check') await measure(w, `${count} notes, quiet, ${way}`, args);
    }
  }
}

async function giant(w) {
  const next = random(1);
  const name = (i) => `area${i % 47}/part${i % 1009}/file${i}.py`;
  const cited = functions(next, 20).join('');
  const small = (count, from, text) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [name(from + i), `value_${from + i} = ${text}\n`]));
  const work = (from, to) =>
    Array.from({ length: to - from }, (_, i) => [
      (50_000 - from - i) * (1826 / 50_000),
      small(1, Math.floor(next() * 100_000), from + i),
    ]);
  const dir = upstream(w, 'giant');
  const old = addCommits(dir, [[1826, { ...small(100_000, 0, 0), 'core/cited.py': cited }]]);
  const recent = addCommits(dir, work(0, 49_500));
  addCommits(dir, [
    [18.3, { ...small(5000, 0, '"swept"'), 'core/cited.py': null, 'lib/net/renamed.py': `import os\n${cited}` }],
    ...work(49_500, 50_000),
  ]);
  git(dir, 'repack', '-adq');
  for (const [label, pin, age, count] of [
    ['a pin of 19 days, 1 citation', recent, 19, 1],
    ['a pin of 19 days, 20 citations', recent, 19, 20],
    ['a pin of five years', old, 1826, 1],
  ]) {
    w.note(
      'one',
      Array.from({ length: count }, (_, n) => cite('giant', pin, `core/cited.py:${nthFunction(n)}`, age)),
    );
    clearState(w);
    await measure(w, `giant, ${label}`, [CLI, 'check']);
  }
}

async function growth(w) {
  const bytes = (dir) =>
    readdirSync(dir, { recursive: true })
      .map((file) => statSync(join(dir, file)))
      .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  const { all, edits } = project(1, 200);
  const dir = upstream(w, 'a');
  const pins = [addCommits(dir, [[101, all]])];
  let worst = 0;
  for (let night = 1; night <= 100; night++) {
    pins.push(
      addCommits(
        dir,
        Array.from({ length: 5 }, () => [101 - night, edits(3)]),
      ),
    );
    // The notes are renewed every week.
    const read = night - 1 - ((night - 1) % 7);
    for (let n = 0; n < 20; n++)
      w.note(`n${n}`, [cite('a', pins[read], `pkg${n % 10}/module${n}.py:${nthFunction(n)}`, 101 - read)]);
    await w.run('check');
    if (night % 10) continue;
    await w.run('check', '--state', `fresh${night}`);
    const ratio = bytes(join(w.dir, '.reverify')) / bytes(join(w.dir, `fresh${night}`));
    worst = Math.max(worst, ratio);
    if (night === 100)
      console.log(
        `state after 100 nights: ${ratio.toFixed(1)}x a fresh one; at worst ${worst.toFixed(1)}x, of every tenth night`,
      );
  }
}

async function limits(w) {
  const next = random(1);
  const lock = (lines) =>
    Array.from(
      { length: lines },
      (_, i) => `${i % 3 ? '  version' : `p${Math.floor(next() * 1e5)}`}: ${Math.floor(next() * 30)}\n`,
    ).join('');
  const minified = (count) =>
    Array.from({ length: count }, (_, i) => `function f${i}(a){return a+${Math.floor(next() * 99)}}`).join('');
  const code = (count) =>
    ((list) => [list.join(''), `import os\n${list.with(count >> 1, 'x = 1\n').join('')}`])(functions(next, count));
  const files = {
    'a rewritten lock file of 30,000 lines': ['a.lock:100-120', lock(30_000), lock(30_000)],
    'a rewritten lock file of 300,000 lines': ['b.lock:100-120', lock(300_000), lock(300_000)],
    'a minified line of 190 kB': ['a.js:f7', minified(6000), minified(6000)],
    'a minified line of 1.9 MB': ['b.js:f7', minified(60_000), minified(60_000)],
    'source of 0.35 MB': ['a.py:17-22', ...code(1500)],
    'source of 3.5 MB': ['b.py:17-22', ...code(15_000)],
    'source of 15 MB': ['c.py:17-22', ...code(65_000)],
    'a file of 100 MB, over the limit': ['d.txt:1', 'x\n'.repeat(5e7), 'y\n'],
  };
  const capped = { node: ['--max-old-space-size=512'] };
  for (const [i, [label, [path, before, after]]] of Object.entries(files).entries()) {
    const file = path.split(':')[0];
    w.note('one', [cite(`r${i}`, addCommits(upstream(w, `r${i}`), [[9, { [file]: before }]]), path, 9)]);
    addCommits(upstream(w, `r${i}`), [[1, { [file]: after }]]);
    await measure(w, label, [CLI, 'check'], capped);
  }
  const source = cite('r4', git(upstream(w, 'r4'), 'rev-parse', 'main~'), 'a.py', 9);
  const notes = {
    'a note of 100 sources': note(
      'one',
      Array.from({ length: 100 }, (_, n) => ({ ...source, path: `a.py:${nthFunction(n)}` })),
    ),
    'a note of 1,000 sources': note(
      'one',
      Array.from({ length: 1000 }, (_, n) => ({ ...source, path: `a.py:${nthFunction(n)}` })),
    ),
    'a note of 1.9 MB of code spans': note('one', [source], { body: '`a` `` b '.repeat(210_000) }),
    'a note of 1.9 MB of blank lines': note('one', [source]).replace('kind:', `${'\n'.repeat(1_900_000)}kind:`),
    'a note of 200 MB, over the limit': note('one', [source], { body: 'x'.repeat(2e8) }),
  };
  for (const [label, text] of Object.entries(notes)) {
    w.write('one', text);
    await measure(w, label, [CLI, 'check'], capped);
  }
}

async function kill(w) {
  const { killed, halfWritten } = await killUpdates(w, 250);
  console.log(
    `250 runs of update, ${killed} killed, ${halfWritten} of them between two notes: no damaged note, no wrong verdict afterwards`,
  );
}

const BENCHMARKS = { startup, scale, giant, growth, limits, kill };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) {
  if (!BENCHMARKS[name]) throw new Error(`choose from ${Object.keys(BENCHMARKS).join(', ')}`);
  const world = await World.create(scratch());
  await BENCHMARKS[name](world);
  world.server.close();
}
