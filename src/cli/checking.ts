import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { check, readReports } from '../jobs/check.ts';
import type { Locations } from '../jobs/context.ts';
import type { Edited } from '../jobs/edit.ts';
import { counted, oneLine } from '../markdown.ts';
import { hasFindings } from '../report/describe.ts';
import { renderJson } from '../report/json.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { renderText } from '../report/text.ts';
import { reportOf } from '../verify/notes.ts';
import type { Report } from '../verify/report.ts';
import { parseShard } from '../verify/shards.ts';
import { wantsColor, withProgress } from './terminal.ts';

interface Options extends Locations {
  format: 'text' | 'json' | 'markdown';
  shard?: string;
  reports?: string[];
}

async function print(report: Report, { format }: Options, detailed: boolean, updated = false): Promise<void> {
  // A shard's own report is never complete; the job that merges them has the say.
  process.exitCode = hasFindings(report) && !report.shard ? 1 : 0;
  const text = () =>
    format === 'markdown' ? renderMarkdown(report) : renderText(report, { color: wantsColor(), detailed, updated });
  await pipeline(Readable.from(format === 'json' ? renderJson(report) : [text()]), process.stdout, { end: false });
}

function warnOfLeft({ left }: Edited, verb: string): void {
  for (const { file, reason } of left) console.error(`reverify: cannot ${verb} ${oneLine(file)}: ${oneLine(reason)}`);
}

export async function checkCommand(names: string[], options: Options): Promise<void> {
  const shard = options.shard ? parseShard(options.shard) : undefined;
  const checked = await withProgress(options, (context) =>
    check(names, context, { shard, reports: options.reports && readReports(context.cwd, options.reports) }),
  );
  await print(reportOf(checked, shard), options, names.length > 0);
}

export async function updateCommand(names: string[], options: Options): Promise<void> {
  const { update } = await import('../jobs/edit.ts');
  const { checked, edited } = await withProgress(options, async (context) => {
    const checked = await check(names, context);
    return { checked, edited: await update(checked, context) };
  });
  await print(reportOf(checked), options, names.length > 0, true);
  console.error(`Edited ${counted(edited.written.length, 'file')}.`);
  warnOfLeft(edited, 'update');
  if (edited.left.length) process.exitCode = 2;
}

export async function acceptCommand(names: string[], options: Locations): Promise<void> {
  const { accept } = await import('../jobs/edit.ts');
  const edited = await withProgress(options, (context) => accept(names, context));
  for (const file of edited.written) console.log(`Accepted ${oneLine(file)}.`);
  if (!edited.written.length && !edited.left.length) console.log('Nothing to change.');
  warnOfLeft(edited, 'accept');
  process.exitCode = edited.left.length ? 1 : 0;
}
