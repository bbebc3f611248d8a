import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { CLI, cleanEnv, random } from './harness.mjs';
import { GATE, HEADER } from './samples.mjs';
import { swap } from './world.mjs';

/** Kills `update`, and the git processes under it, at seeded moments. Each note is then old or new, and the next run is right. */
export async function killUpdates(world, runs) {
  const repo = world.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + swap(GATE, '"decline"', '"open"') }]);
  const ids = Array.from({ length: 40 }, (_, i) => `n${i}`);
  const reset = () => ids.map((id, i) => world.note(id, [repo.cite(i % 2 ? 'gate.py:12-17' : 'gate.py:23-28')]));
  const old = reset();
  const { seconds } = await world.run('update');
  const fresh = ids.map((id) => world.read(id));
  const next = random(1);
  const tally = { killed: 0, halfWritten: 0 };
  for (let run = 0; run < runs; run++) {
    reset();
    if (run % 4) rmSync(join(world.dir, '.reverify'), { recursive: true });
    const child = spawn(process.execPath, [CLI, 'update'], {
      cwd: world.dir,
      env: cleanEnv(),
      stdio: 'ignore',
      detached: true,
    });
    const timer = setTimeout(() => process.kill(-child.pid, 'SIGKILL'), next() * seconds * 1000);
    const [, signal] = await once(child, 'exit');
    clearTimeout(timer);
    const states = ids.map((id, i) => [old[i], fresh[i]].indexOf(world.read(id)));
    assert.ok(!states.includes(-1), `run ${run} damaged a note`);
    tally.killed += Number(signal === 'SIGKILL');
    tally.halfWritten += Number(new Set(states).size > 1);
    // In place of waiting ten seconds for the dead run's lock to lapse.
    for (const lock of globSync('.reverify/*/*.lock', {
      cwd: world.dir,
      onlyDirectories: true,
      dot: true,
      absolute: true,
    }))
      utimesSync(lock, 0, 0);
    await world.run('update');
    assert.deepEqual(
      ids.map((id) => world.read(id)),
      fresh,
      `after run ${run}`,
    );
  }
  return tally;
}
