// The package as users install it. These need the npm registry, or its cache.
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { buildUpstream } from '../../examples/upstream.mjs';
import { cleanEnv, exec, PROJECT, write } from '../support/harness.mjs';
import { plainCheckout } from '../support/package.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { git } from '../support/upstream.mjs';

async function npm(cwd, ...args) {
  const run = await exec('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env: cleanEnv() });
  expect(run.code, run.stderr).toBe(0);
  return run.stdout;
}

async function installsAndChecks(w, source) {
  write(join(w.dir, 'package.json'), '{ "type": "module" }');
  await npm(w.dir, 'install', source);
  w.note('one', [
    w.upstream([{ 'gate.py': GATE }, { 'gate.py': null, 'net.py': HEADER + GATE }]).cite('gate.py:Gate.ask'),
  ]);
  const reverify = (...args) => exec(join(w.dir, 'node_modules/.bin/reverify'), args, { cwd: w.dir, env: cleanEnv() });
  const { sources } = JSON.parse((await reverify('check', '--format', 'json')).stdout).notes[0];
  expect(sources[0]).toMatchObject({ now: 'net.py:Gate.ask', targets: [{ lines: [15, 20] }] });
  expect((await reverify('run', '--dry-run')).stdout).toContain('Would push reverify/verified');
  expect((await reverify('init')).stdout).toContain('Wrote .github/workflows/reverify.yml');
}

play({
  'from the tarball, with types for the library': async (w) => {
    const checkout = plainCheckout();
    symlinkSync(join(PROJECT, 'node_modules'), join(checkout, 'node_modules'));
    await installsAndChecks(w, join(checkout, (await npm(checkout, 'pack')).trim().split('\n').at(-1)));
    write(
      join(w.dir, 'use.ts'),
      "import { verify } from 'reverify';\nexport const verdict: number = (await verify([{ url: '' }], { hosts: [] }))[0].verdict;\n",
    );
    const { stdout } = await exec(
      join(PROJECT, 'node_modules/.bin/tsc'),
      ['--noEmit', '--strict', '--module', 'nodenext', 'use.ts'],
      { cwd: w.dir },
    );
    expect(stdout.match(/^\S.*error.*/gm)).toEqual([
      expect.stringMatching(/^use\.ts.*not assignable to type 'number'/),
    ]);
  },
  'from a git URL': (w) => installsAndChecks(w, `git+file://${plainCheckout()}`),
  'the demo shows a report and a plan, and leaves the checkout clean': async () => {
    const before = git(PROJECT, 'status', '--porcelain');
    const { code, stdout } = await exec('npm', ['start'], { cwd: PROJECT, env: cleanEnv() });
    expect([code, git(PROJECT, 'status', '--porcelain')]).toEqual([0, before]);
    expect(stdout).toMatch(
      /changed .*\n[\s\S]*frozen [\s\S]*moved [\s\S]*Would open pull request from reverify\/stale\/[\s\S]*from reverify\/verified/,
    );
  },
  'the example re-pins the entries of a JSON registry that hold': async (w) => {
    buildUpstream(join(w.root, 'mirror'));
    cpSync(join(PROJECT, 'examples/registry.json'), join(w.dir, 'registry.json'));
    await exec(
      process.execPath,
      [join(PROJECT, 'examples/repin-registry.mjs'), 'registry.json', join(w.root, 'mirror')],
      { cwd: w.dir, env: cleanEnv() },
    );
    const { evidence } = JSON.parse(readFileSync(join(w.dir, 'registry.json'), 'utf8')).clients[0];
    expect(evidence.map(({ commit, path }) => [commit.length, path])).toEqual([
      [40, 'client/transport.py:6-10'],
      [8, 'client/callbacks.py:6-12'],
    ]);
  },
});
