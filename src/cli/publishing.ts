import { renderPlan } from '../bot/describe.ts';
import { UsageError } from '../errors.ts';
import { readReports } from '../jobs/check.ts';
import { currentContext, type Locations } from '../jobs/context.ts';
import { type RunResult, run } from '../jobs/run.ts';
import type { Timetable } from '../jobs/schedule.ts';
import { renderText } from '../report/text.ts';
import { wantsColor, withProgress } from './terminal.ts';

interface Options extends Locations {
  dryRun?: boolean;
  reports?: string[];
}

const log = (message: string) => console.error(message);

function print({ report, actions, failure }: RunResult, { dryRun }: Options): void {
  process.stdout.write(renderText(report, { color: wantsColor(), detailed: false, updated: true }));
  if (failure) throw new UsageError(failure);
  if (dryRun || !actions.length) process.stdout.write(`\n${renderPlan(actions)}`);
}

export async function runCommand(names: string[], options: Options): Promise<void> {
  const result = await withProgress(options, (context) =>
    run(names, context, {
      dryRun: options.dryRun,
      reports: options.reports && readReports(context.cwd, options.reports),
      log,
    }),
  );
  print(result, options);
}

export async function scheduleCommand(options: Options & Timetable): Promise<void> {
  const { schedule } = await import('../jobs/schedule.ts');
  currentContext(options); // a bad config is refused now, and not in the night
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stop.abort());
  const night = async () =>
    print(await run([], currentContext(options, { signal: stop.signal }), { dryRun: options.dryRun, log }), options);
  await schedule(options, night, stop.signal, log);
  // A wait for the forge's rate limit would hold the process.
  process.exit(0);
}
