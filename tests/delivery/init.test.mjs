import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { exec, PROJECT, reverify } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { git } from '../support/upstream.mjs';

const read = (...path) => readFileSync(join(...path), 'utf8');

play({
  'it finds the notes, writes the config and the workflow, and overwrites nothing': async (w) => {
    rmSync(join(w.dir, 'reverify.yml'));
    w.note('one', [{ url: 'https://example.com' }]);
    const { stdout } = await w.run('init', '--action', 'acme/reverify@v1');
    for (const part of ['Found 1 note', 'Allow GitHub Actions to create', 'changedStatus'])
      expect(stdout).toContain(part);
    expect(parse(read(w.dir, 'reverify.yml')).notes).toEqual(['research/**/*.md']);
    const workflow = read(w.dir, '.github/workflows/reverify.yml');
    expect(parse(workflow).on.schedule[0].cron).toMatch(/^[1-9]\d? 3 \* \* \*$/);
    expect(workflow).toContain('uses: acme/reverify@v1');
    expect((await w.run('init', '--shards', '3')).stdout).toContain('Kept .github/workflows/reverify.yml');
    expect(read(w.dir, '.github/workflows/reverify.yml')).toBe(workflow);
  },
  'in a subfolder, the workflow goes to the top and points there': async (w) => {
    git(w.root, 'init', '-q');
    await reverify(w.dir, ['init']);
    expect(parse(read(w.root, '.github/workflows/reverify.yml')).jobs.reverify.steps[1].with['working-directory']).toBe(
      'notes',
    );
  },
  'the workflows use only inputs that the Action has': () => {
    const { inputs } = parse(read(PROJECT, 'action.yml'));
    const steps = globSync('config/templates/{nightly,sharded,pull-requests}.yml').flatMap((file) =>
      Object.values(parse(read(file)).jobs).flatMap((job) => job.steps),
    );
    const used = steps.filter(({ uses }) => uses.includes('reverify')).flatMap((step) => Object.keys(step.with));
    expect(Object.keys(inputs)).toEqual(expect.arrayContaining(used));
    expect(used).toContain('shard');
  },
});

play(
  {
    'actionlint passes on every workflow, every template, and what init makes of them': async (w) => {
      await w.run('init', '--shards', '3', '--pull-requests', '--config', 'my notes.yml');
      const files = [
        ...globSync(['config/templates/*.yml', '!**/reverify.yml']),
        ...globSync('.github/workflows/*.yml'),
        ...globSync('.github/workflows/*', { cwd: w.dir, absolute: true }),
      ];
      expect(files).toHaveLength(7);
      expect(await exec('actionlint', files)).toMatchObject({ code: 0, stdout: '' });
    },
  },
  { needs: ['actionlint'] },
);
