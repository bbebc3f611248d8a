import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, test } from 'vitest';
import { cleanUp, scratch } from './harness.mjs';
import { World } from './world.mjs';

afterAll(cleanUp);

/** Why tests that need a program are skipped, if they are. In CI nothing is: a missing program is a failure. */
export function lacking(...programs) {
  const missing = programs.find((program) => spawnSync(program, ['--version']).error);
  if (missing && process.env.CI) throw new Error(`${missing} is not on PATH, and CI skips no test`);
  if (missing) process.stderr.write(`Skipped: the tests that need ${missing}, which is not on PATH.\n`);
  return missing;
}

/** A test for each scenario, in a world of its own. */
export function play(scenarios, { needs = [], concurrent = true } = {}) {
  const skipped = lacking(...needs);
  for (const [name, scenario] of Object.entries(scenarios)) {
    test.skipIf(skipped)(name, { concurrent }, async () => {
      const world = await World.create(join(scratch(), 'world'));
      try {
        await scenario(world);
      } finally {
        world.server.close();
      }
    });
  }
}
