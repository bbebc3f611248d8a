export const DAY_SECONDS = 86_400;

/** The UTC day, as `2026-01-05`. */
export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** Seconds since 1970 at the start of the day that a date or timestamp names. */
export function secondsOf(date: string | undefined): number | undefined {
  const time = Date.parse(date?.match(/^\d{4}-\d\d-\d\d/)?.[0] ?? '');
  return Number.isNaN(time) ? undefined : time / 1000;
}

/** A missing or unreadable date is older than any other. */
export function daysSince(date: string | undefined, today: string): number {
  return ((secondsOf(today) ?? 0) - (secondsOf(date) ?? Number.NEGATIVE_INFINITY)) / DAY_SECONDS;
}
