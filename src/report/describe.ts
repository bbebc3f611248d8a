// Words that every format uses.
import { counted } from '../markdown.ts';
import { parseForgeUrl, pathOf, permalink } from '../notes/url.ts';
import {
  differs,
  failed,
  holds,
  type NoteReport,
  type Outcome,
  type Report,
  type SourceReport,
  type TargetReport,
} from '../verify/report.ts';

/** Problems first. */
export const OUTCOMES: Outcome[] = ['stale', 'blocked', 'skipped', 'verified'];

export function withOutcome({ notes }: Pick<Report, 'notes'>, outcome: Outcome): NoteReport[] {
  return notes.filter((note) => note.outcome === outcome);
}

export function summaryLine(report: Report): string {
  const counts = OUTCOMES.flatMap((outcome) => {
    const { length } = withOutcome(report, outcome);
    return length ? [`${length} ${outcome}`] : [];
  });
  return [counted(report.notes.length, 'note'), counts.join(', ')].filter(Boolean).join(': ');
}

export function hasFindings({ notes }: Report): boolean {
  return notes.some(({ outcome }) => outcome === 'stale' || outcome === 'blocked');
}

export function isProblem(source: SourceReport): boolean {
  return differs(source) || failed(source);
}

/** `owner/name`, or the url where it names no repository. */
export function repositoryName({ url }: SourceReport): string {
  const parsed = parseForgeUrl(url);
  return parsed ? parsed.repository.replace(/^https?:\/\/[^/]+\//, '') : url;
}

/** What is cited: the path as written or, for a permalink, as it would be written. */
export function citedPath({ path, url }: SourceReport): string | undefined {
  const parsed = parseForgeUrl(url);
  return path ?? (parsed?.file && pathOf(parsed.file, parsed.ranges));
}

/** Where the code is now, if that is somewhere else. */
export function newPath(source: SourceReport): string | undefined {
  return source.now !== citedPath(source) && (holds(source) || differs(source)) ? source.now : undefined;
}

export function versionLinks(
  { url, pin, latest }: SourceReport,
  target: TargetReport,
): { pinned?: string; latest?: string } {
  const parsed = parseForgeUrl(url);
  return {
    pinned: parsed && pin && permalink(parsed, pin, target.pinned.file, target.pinned.lines),
    latest:
      parsed && latest && target.file !== undefined ? permalink(parsed, latest, target.file, target.lines) : undefined,
  };
}

export function short(sha: string | undefined): string {
  return sha?.slice(0, 8) ?? '';
}
