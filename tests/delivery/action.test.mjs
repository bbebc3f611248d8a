// The Action's own steps, run as the runner would run them.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { gitea } from '../support/gitea.mjs';
import { cleanEnv, exec, scratch, write } from '../support/harness.mjs';
import { plainCheckout } from '../support/package.mjs';
import { play } from '../support/play.mjs';
import { STALE, twoNotes, VERIFIED } from '../support/two-notes.mjs';
import { git } from '../support/upstream.mjs';

const action = parse(readFileSync('action.yml', 'utf8'));
const [build, verify] = action.runs.steps.filter((step) => step.run);
let built;

async function runStep(step, cwd, env) {
  const PATH = `${dirname(process.execPath)}${delimiter}${process.env.PATH}`;
  return exec('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
    cwd,
    env: cleanEnv({ PATH, ...env }),
  });
}

async function builtAction() {
  const folder = plainCheckout();
  expect(existsSync(join(folder, 'dist'))).toBe(false);
  expect(await runStep(build, folder)).toMatchObject({ code: 0 });
  const itsNode = new RegExp(`^v${action.runs.steps[0].with['node-version']}\\.`);
  if (process.env.CI) expect((await runStep({ run: 'node --version' }, folder)).stdout).toMatch(itsNode);
  return folder;
}

async function runAction(w, notes, given = {}, depth = 1) {
  built ??= builtAction();
  const { url, tokens } = await gitea();
  const temporary = scratch();
  const workspace = join(temporary, 'workspace');
  git(temporary, 'clone', '-q', `--depth=${depth}`, `${url}/${notes.name}.git`, workspace);
  git(workspace, 'config', `http.${url}/.extraheader`, `AUTHORIZATION: basic ${btoa(`x-access-token:${tokens.bot}`)}`);
  const inputs = {
    ...Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default])),
    token: tokens.bot,
    ...given,
  };
  const files = { GITHUB_OUTPUT: '', GITHUB_STEP_SUMMARY: '', GITHUB_EVENT_PATH: '{"repository":{"private":false}}' };
  for (const [name, text] of Object.entries(files)) write(join(temporary, name), text);
  mkdirSync(join(w.root, 'runner'), { recursive: true });
  const run = await runStep(verify, workspace, {
    ...Object.fromEntries(Object.keys(files).map((name) => [name, join(temporary, name)])),
    ...Object.fromEntries(
      Object.entries(verify.env).map(([name, value]) => [name, inputs[/inputs\.([\w-]+)/.exec(value)[1]]]),
    ),
    GITHUB_ACTION_PATH: await built,
    GITHUB_WORKSPACE: workspace,
    GITHUB_SERVER_URL: url,
    GITHUB_API_URL: `${url}/api/v1`,
    GITHUB_REPOSITORY: notes.name,
    GITHUB_EVENT_NAME: 'schedule',
    RUNNER_TEMP: join(w.root, 'runner'),
  });
  await sleep(1200); // the forge takes in a push shortly after it ends
  const read = (name) => readFileSync(join(temporary, name), 'utf8');
  const outputs = Object.fromEntries(
    Array.from(read('GITHUB_OUTPUT').matchAll(/^([\w-]+)<<.*\n(.*)$/gm), ([, name, value]) => [name, value]),
  );
  expect(run.stdout + run.stderr).not.toContain(tokens.bot);
  return { ...run, outputs, summary: read('GITHUB_STEP_SUMMARY'), workspace };
}

play(
  {
    'a night gives pull requests, outputs, a summary and annotations': async (w) => {
      const { notes } = await twoNotes(w);
      const { code, stdout, outputs, summary, workspace } = await runAction(w, notes);
      expect([code, await notes.branches()], stdout).toEqual([0, [STALE, VERIFIED]]);
      expect(Object.keys(outputs)).toEqual(expect.arrayContaining(Object.keys(action.outputs)));
      expect(outputs).toMatchObject({
        verified: '1',
        stale: '1',
        blocked: '0',
        'pull-requests': '[1,2]',
        cacheable: 'true',
      });
      expect(JSON.parse(readFileSync(outputs.report, 'utf8')).notes).toHaveLength(2);
      expect(summary).toContain('+            return {"action": "open"}');
      expect(stdout).toMatch(
        /^::stop-commands::(\S+)$[\s\S]*^::\1::$[\s\S]*^::warning .*file=research\/differs.md,line=7::gate.py:12-17 is changed$/m,
      );
      expect([
        git(workspace, 'status', '--porcelain', '--ignored'),
        existsSync(join(w.root, 'runner/reverify-state')),
      ]).toEqual(['', true]);
    },
    'a note input stays text, and a dry run writes nothing': async (w) => {
      const { notes } = await twoNotes(w);
      expect(await runAction(w, notes, { note: '$(id)' })).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('::error::no note has the file, folder or id "$(id)"'),
      });
      expect((await runAction(w, notes, { note: 'differs', 'dry-run': 'true' })).stdout).toContain(
        `Would push ${STALE}`,
      );
      expect(await notes.branches()).toEqual([]);
    },
    'a check of a pull request looks only at the notes that it touches': async (w) => {
      const { notes } = await twoNotes(w);
      for (const [id, code] of [
        ['holds', 0],
        ['differs', 1],
      ]) {
        w.write(id, `${w.read(id)}More.\n`);
        notes.push();
        expect((await runAction(w, notes, { command: 'check', 'changed-since': 'HEAD^1', token: '' }, 2)).code).toBe(
          code,
        );
      }
    },
    'the last job publishes what the shards found': async (w) => {
      const { notes } = await twoNotes(w);
      for (const index of [1, 2])
        write(
          join(w.root, `reports/${index}/report.json`),
          readFileSync((await runAction(w, notes, { command: 'check', shard: `${index}/2` })).outputs.report),
        );
      w.refuse = () => 503;
      await runAction(w, notes, { reports: join(w.root, 'reports') });
      expect(await notes.branches()).toEqual([STALE, VERIFIED]);
    },
  },
  { needs: ['gitea'] },
);
