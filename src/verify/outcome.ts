// What the verdicts of a note's sources mean for the note.
import { digest } from '../digest.ts';
import type { Note, NoteEdit, Repin } from '../notes/note.ts';
import { parseForgeUrl } from '../notes/url.ts';
import type { Settings } from '../settings/schema.ts';
import { differs, failed, holds, type NoteReport, type SourceReport } from './report.ts';

/** Only a person makes such a note current again. */
export function isSetAside({ status }: Note, { changedStatus }: Settings): boolean {
  return ['stale', 'needs-review', 'superseded', changedStatus.toLowerCase()].includes(status?.toLowerCase() ?? '');
}

export function isSuperseded({ status }: Note): boolean {
  return status?.toLowerCase() === 'superseded';
}

export function outcomeOf(
  note: Note,
  sources: SourceReport[],
  settings: Settings,
): Pick<NoteReport, 'outcome' | 'reason'> {
  if (note.problem) return { outcome: 'blocked', reason: note.problem };
  if (isSetAside(note, settings)) return { outcome: 'skipped', reason: `its status is ${note.status}` };
  if (sources.some(differs)) return { outcome: 'stale' };
  const failure = sources.find(failed);
  if (failure) return { outcome: 'blocked', reason: `line ${failure.line}: ${failure.reason}` };
  if (!sources.some(holds))
    return { outcome: 'skipped', reason: 'it has nothing to compare: no source follows a path from a commit' };
  const talk = sources.find(({ url, commit }) => !commit && parseForgeUrl(url)?.page === 'discussion');
  if (talk)
    return {
      outcome: 'skipped',
      reason: `line ${talk.line}: only a person can vouch for an issue, pull request or discussion`,
    };
  return { outcome: 'verified' };
}

function repinsOf({ sources }: NoteReport, which: (source: SourceReport) => boolean): Repin[] {
  return sources.flatMap((source, index) => {
    const { latest: commit, now: path, targets } = source;
    const file = targets[0]?.file;
    if (!which(source) || !commit || path === undefined || file === undefined) return [];
    return [
      {
        index,
        commit,
        path,
        file,
        ranges: targets.flatMap((target) => (target.file === file && target.lines ? [target.lines] : [])),
      },
    ];
  });
}

/** What `update` writes. */
export function editFor(
  note: Note,
  report: NoteReport,
  { changedStatus }: Settings,
  today: string,
): NoteEdit | undefined {
  if (note.kind === 'links') {
    // A link can name one file only, so one whose ranges went to several is left for a person.
    const inOneFile = ({ targets }: SourceReport) => targets.every(({ file }) => file === targets[0]?.file);
    return { repins: repinsOf(report, (source) => holds(source) && inOneFile(source)), today };
  }
  if (report.outcome === 'stale') return { status: changedStatus, repins: [], today };
  return report.outcome === 'verified' ? { verified: today, repins: repinsOf(report, holds), today } : undefined;
}

/** What a person was shown, and so may accept. */
export interface Showing {
  citations: string;
  date: string;
  repins: Repin[];
  /** Why it cannot be accepted. */
  obstacle?: string;
}

function citationsDigest({ sources }: Note): string {
  return digest(sources.map(({ url, commit, path }) => [url, commit?.toLowerCase(), path]));
}

export function showingOf(note: Note, report: NoteReport, date: string): Showing {
  const lacking = report.sources.find((source) => failed(source) || source.verdict === 'gone');
  const repins = repinsOf(report, (source) => holds(source) || source.verdict === 'changed');
  const obstacle = lacking
    ? `the source on line ${lacking.line} is ${lacking.verdict}; cite other code by hand`
    : repins.length
      ? undefined
      : 'nothing in it was compared';
  return { citations: citationsDigest(note), date, repins, obstacle };
}

/** The edit for "I read the change and the note still holds", or why there is none. */
export function acceptance(note: Note, showing: Showing, today: string): NoteEdit | string {
  if (note.problem) return note.problem;
  if (isSuperseded(note)) return 'it is superseded';
  if (showing.citations !== citationsDigest(note))
    return 'its citations have changed since the diff was shown; check it again';
  const { obstacle, repins, date } = showing;
  return obstacle ?? (note.kind === 'links' ? { repins, today } : { status: 'current', verified: date, repins, today });
}
