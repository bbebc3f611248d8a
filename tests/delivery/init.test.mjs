import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { cleanEnv, exec, PROJECT, reverify, write } from '../support/harness.mjs';
import { copyBuilt } from '../support/package.mjs';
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
  'a copy that npm installed from GitHub, or a clone, pins the Action to its own commit': async (w) => {
    const copy = join(w.root, 'node_modules/reverify');
    copyBuilt(copy);
    const actionUsed = async () => {
      rmSync(join(w.dir, '.github'), { recursive: true, force: true });
      await exec(process.execPath, [join(copy, 'dist/cli.js'), 'init'], { cwd: w.dir, env: cleanEnv() });
      return parse(read(w.dir, '.github/workflows/reverify.yml')).jobs.reverify.steps[1].uses;
    };
    expect(await actionUsed()).toBe('OWNER/reverify@main');

    git(copy, 'init', '-q', '-b', 'main');
    git(copy, '-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-q', '--allow-empty', '-m', 'One');
    git(copy, 'remote', 'add', 'origin', 'git@github.com:acme/reverify.git');
    git(copy, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
    git(copy, 'branch', '-q', '--set-upstream-to', 'origin/main');
    expect(await actionUsed()).toBe(`acme/reverify@${git(copy, 'rev-parse', 'HEAD')}`);

    const resolved = `git+ssh://git@github.com/other/reverify.git#${'a'.repeat(40)}`;
    write(join(copy, '../.package-lock.json'), JSON.stringify({ packages: { 'node_modules/reverify': { resolved } } }));
    expect(await actionUsed()).toBe(`other/reverify@${'a'.repeat(40)}`);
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
