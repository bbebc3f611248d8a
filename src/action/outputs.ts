import { createWriteStream, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as core from '@actions/core';
import { oneLine } from '../markdown.ts';
import { portablePath } from '../paths.ts';
import { citedPath, isProblem, OUTCOMES, withOutcome } from '../report/describe.ts';
import { renderJson } from '../report/json.ts';
import { renderMarkdown } from '../report/markdown.ts';
import type { Report } from '../verify/report.ts';

export interface Outcome {
  report: Report;
  pulls: number[];
  /** Findings are errors, as in a pull request's check, and not warnings. */
  strict: boolean;
  cacheable?: boolean;
  failure?: string;
}

/** A summary may have 1 MiB, and a character takes up to three bytes. */
const MOST_SUMMARY = 340_000;
/** GitHub shows no more from one step. */
const MOST_ANNOTATIONS = 10;

function annotate({ report, strict }: Outcome): void {
  const problems = [...withOutcome(report, 'stale'), ...withOutcome(report, 'blocked')].flatMap((note) => {
    const file = portablePath(process.env.GITHUB_WORKSPACE ?? '.', resolve(note.file));
    if (!note.sources.length)
      return [{ file, startLine: Number(/^line (\d+)/.exec(note.reason ?? '')?.[1] ?? 1), message: note.reason ?? '' }];
    return note.sources.filter(isProblem).map((source) => ({
      file,
      startLine: source.line,
      message: `${citedPath(source) ?? source.url} is ${source.verdict}${source.reason ? `: ${source.reason}` : ''}`,
    }));
  });
  for (const { message, ...place } of problems.slice(0, MOST_ANNOTATIONS))
    (strict ? core.error : core.warning)(oneLine(message, 500), { ...place, title: 'reverify' });
}

export async function publishOutputs(outcome: Outcome, temporary: string): Promise<void> {
  const { report, pulls, cacheable } = outcome;
  const file = join(
    mkdtempSync(join(temporary, 'reverify-report-')),
    `report${report.shard ? `-${report.shard.replace('/', '-of-')}` : ''}.json`,
  );
  await pipeline(renderJson(report), createWriteStream(file));
  for (const name of OUTCOMES) core.setOutput(name, withOutcome(report, name).length);
  core.setOutput('report', file);
  core.setOutput('pull-requests', JSON.stringify(pulls));
  core.setOutput('cacheable', Boolean(cacheable));
  // A shard sees every other shard's sources as unreachable, so only the merged report is shown.
  if (report.shard) return;
  annotate(outcome);
  if (process.env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(renderMarkdown(report, MOST_SUMMARY)).write();
}
