import cron from 'node-cron';
import { describeFailure, UsageError } from '../errors.ts';

export interface Timetable {
  cron: string;
  timezone: string;
}

function assertUsable({ cron: expression, timezone }: Timetable): void {
  if (!cron.validate(expression))
    throw new UsageError(`"${expression}" is not a cron expression; every night at 03:17 is "17 3 * * *"`);
  const [day, , weekday] = expression.trim().split(/\s+/).slice(-3);
  // cron runs when either matches and node-cron when both do, so whichever was meant, someone is surprised.
  if (weekday && ![day, weekday].some((field) => field === '*' || field === '?'))
    throw new UsageError('give a day of the month or a weekday, not both');
  try {
    new Intl.DateTimeFormat('en', { timeZone: timezone });
  } catch {
    throw new UsageError(`"${timezone}" is not a time zone; write one as Europe/Oslo`);
  }
}

/** Runs `night` on the timetable, one at a time, until `stop` is aborted and the night under way has ended. */
export async function schedule(
  timetable: Timetable,
  night: () => Promise<void>,
  stop: AbortSignal,
  log: (message: string) => void,
): Promise<void> {
  assertUsable(timetable);
  const { cron: expression, timezone } = timetable;
  let current: Promise<void> | undefined;
  const announce = () =>
    log(`Next run: ${task.getNextRun()?.toLocaleString('sv-SE', { timeZone: timezone })} ${timezone}`);
  const task = cron.createTask(
    expression,
    () => {
      current = night()
        .catch((error: unknown) => void (stop.aborted || log(`This run failed: ${describeFailure(error)}`)))
        .then(() => void (stop.aborted || announce()));
      return current;
    },
    { timezone, noOverlap: true },
  );
  await task.start();
  announce();
  if (!stop.aborted) await new Promise((resolve) => stop.addEventListener('abort', resolve));
  await task.destroy();
  await current;
  log('Stopped.');
}
