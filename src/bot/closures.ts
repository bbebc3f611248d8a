// What closed pull requests and issues still mean.
import { daysSince } from '../dates.ts';
import { differs, type NoteReport } from '../verify/report.ts';
import { isTicked } from './bodies/stale.ts';
import { type Closure, readMarker } from './marker.ts';
import { type Branch, type ForgeState, type Item, type Night, VERIFIED_BRANCH } from './model.ts';

export const VERIFIED_KEY = '';

export function closureOf(item: Item, day: string): Closure | undefined {
  const base = { number: item.number, day, head: item.head };
  if (item.branch === VERIFIED_BRANCH) {
    const settled = item.merged || readMarker(item.body, 'verified')?.withdrawn;
    return { ...base, file: VERIFIED_KEY, code: [], how: settled ? 'settled' : 'dismissed' };
  }
  const marker = readMarker(item.body, 'stale');
  if (!marker) return undefined;
  const { file, code, phase, showing } = marker;
  // Closing an issue is as near as it comes to being merged.
  if (phase === 'asking' && isTicked(item.body) && (item.merged || !item.branch))
    return { ...base, file, code, how: 'accepted', showing };
  return { ...base, file, code, how: item.merged || phase === 'withdrawn' ? 'settled' : 'dismissed' };
}

/** The last closure for each note, from the dashboard's memory and from what was closed since. */
export function lastClosures({ dashboard, history, open }: ForgeState): Map<string, Closure> {
  const remembered = readMarker(dashboard?.body, 'dashboard')?.closures ?? [];
  const recent = history?.closed.flatMap((item) => closureOf(item, item.closedOn ?? '') ?? []) ?? [];
  const reopened = new Set(open.map(({ number }) => number));
  const all = [...remembered, ...recent].filter(({ number }) => !reopened.has(number));
  return lastByNote(all);
}

export function lastByNote(closures: Closure[]): Map<string, Closure> {
  return new Map(closures.toSorted((a, b) => a.number - b.number).map((closure) => [closure.file, closure]));
}

/** Commits that a person pushed, and that no closed pull request keeps. */
export function holdsUnsavedWork({ branch, closure }: { branch?: Branch; closure?: Closure }): boolean {
  return Boolean(branch && !branch.sealed && branch.head !== closure?.head);
}

export function fingerprints({ sources }: NoteReport): string[] {
  return sources.flatMap((source) => (differs(source) ? [source.fingerprint?.slice(0, 10) ?? ''] : []));
}

export function isWholeFile({ targets }: NoteReport['sources'][number]): boolean {
  return targets.filter(differs).every(({ pinned, verdict }) => !pinned.lines && verdict !== 'gone');
}

export function isRecent({ day }: Closure, { today, settings }: Night): boolean {
  return daysSince(day, today) < settings.refreshAfterDays;
}

/** A dismissal stands until the cited code changes again. A whole file changes all the time, so it gets a grace. */
export function stillDismissed(closure: Closure, report: NoteReport, night: Night): boolean {
  const codes = fingerprints(report);
  const news = report.sources.filter(differs).filter((_, i) => !closure.code.includes(codes[i] ?? ''));
  return closure.how === 'dismissed' && news.every((source) => isWholeFile(source) && isRecent(closure, night));
}
