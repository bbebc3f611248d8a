// The GitHub Action: inputs in, the same jobs as the command line, outputs out.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as core from '@actions/core';
import { renderPlan } from '../bot/describe.ts';
import { describeFailure, UsageError } from '../errors.ts';
import { changedNotes, check, readReports } from '../jobs/check.ts';
import { currentContext } from '../jobs/context.ts';
import { hasFindings } from '../report/describe.ts';
import { withoutPrivateCode } from '../report/evidence.ts';
import { renderText } from '../report/text.ts';
import type { Context } from '../verify/citations.ts';
import { reportOf } from '../verify/notes.ts';
import { parseShard } from '../verify/shards.ts';
import { type Outcome, publishOutputs } from './outputs.ts';

const temporary = process.env.RUNNER_TEMP ?? '.';

function repositoryIsPrivate(): boolean {
  const event = process.env.GITHUB_EVENT_PATH;
  return Boolean(event && JSON.parse(readFileSync(event, 'utf8')).repository?.private);
}

async function checkJob(given: string[], context: Context, reports: Parameters<typeof check>[2]): Promise<Outcome> {
  const since = core.getInput('changed_since');
  const shard = core.getInput('shard') ? parseShard(core.getInput('shard')) : undefined;
  const names = since ? [...given, ...(await changedNotes(since, context))] : given;
  const full = reportOf(since && !names.length ? [] : await check(names, context, { ...reports, shard }), shard);
  const report = repositoryIsPrivate() ? full : { ...full, notes: full.notes.map(withoutPrivateCode) };
  core.info(renderText(report, { color: true, detailed: names.length > 0 }));
  return {
    report,
    pulls: [],
    strict: true,
    failure: hasFindings(report) && !shard ? 'A note is stale or blocked; see the summary.' : undefined,
  };
}

async function job(): Promise<Outcome> {
  const env = { ...process.env, GITHUB_TOKEN: core.getInput('token') };
  // Never the checkout's own state: a pull request could have planted verdicts there.
  const context = currentContext(
    { config: core.getInput('config'), state: join(temporary, 'reverify-state') },
    { env },
  );
  const names = core.getMultilineInput('note').filter(Boolean);
  const reports = core.getInput('reports') ? readReports(context.cwd, [core.getInput('reports')]) : undefined;
  // Pull requests can restore the cache, so private code is kept out of a public repository's.
  const cacheable =
    !reports &&
    !process.env.GITHUB_EVENT_NAME?.startsWith('pull_request') &&
    (!context.settings.private.length || repositoryIsPrivate());
  const command = core.getInput('command') || 'run';
  if (command === 'check') return { ...(await checkJob(names, context, { reports })), cacheable };
  if (command !== 'run') throw new UsageError(`the input "command" must be run or check, not "${command}"`);
  if (core.getInput('shard') || core.getInput('changed_since'))
    throw new UsageError('the inputs "shard" and "changed-since" need "command: check"');
  const dryRun = core.getInput('dry_run') !== '' && core.getBooleanInput('dry_run');
  const { run } = await import('../jobs/run.ts');
  const result = await run(names, context, { dryRun, reports, log: core.info });
  core.info(renderText(result.report, { color: true, detailed: false, updated: true }));
  if (dryRun) core.info(renderPlan(result.actions));
  return { ...result, strict: false, cacheable };
}

// While other people's text is in the log, nothing there is a workflow command.
const resume = randomUUID();
core.info(`::stop-commands::${resume}`);
try {
  const outcome = await job().finally(() => core.info(`::${resume}::`));
  await publishOutputs(outcome, temporary);
  if (outcome.failure) core.setFailed(outcome.failure);
} catch (error) {
  core.setFailed(describeFailure(error));
}
