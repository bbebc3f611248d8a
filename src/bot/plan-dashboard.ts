// What the dashboard says of each note, and whether it has to be written.
import { unique } from '../collections.ts';
import { digest } from '../digest.ts';
import { code, counted, plain } from '../markdown.ts';
import { sourceName } from '../report/evidence.ts';
import { isSetAside, isSuperseded } from '../verify/outcome.ts';
import { differs, failed, type NoteReport, type SourceReport } from '../verify/report.ts';
import {
  DASHBOARD_TITLE,
  dashboardBody,
  type Entry,
  entriesIn,
  noteKey,
  pendingNumber,
  readUpTo,
  type Section,
  sameDashboard,
} from './bodies/dashboard.ts';
import { type Case, hasOutage } from './cases.ts';
import { fingerprints, VERIFIED_KEY } from './closures.ts';
import { type Closure, isFromLaterRelease, type MarkerOf, readMarker } from './marker.ts';
import type { Action, ForgeState, Night, Subject } from './model.ts';
import type { Decision } from './plan-stale.ts';

const MOST_SEEN = 2000;

function listed(sources: SourceReport[], describe: (source: SourceReport) => string): string {
  return [...sources.slice(0, 3).map(describe), ...(sources.length > 3 ? [`and ${sources.length - 3} more`] : [])].join(
    '; ',
  );
}

// None of these names the latest commit or an outage's words: those differ from night to night while nothing is new.
const whatChanged = ({ sources }: NoteReport) =>
  listed(
    sources.filter(differs),
    (source) => `${sourceName(source)} ${source.verdict === 'gone' ? 'is gone' : 'changed'}`,
  );
const whatFailed = ({ sources }: NoteReport) =>
  listed(
    sources.filter(failed),
    (source) =>
      `${sourceName(source)}${source.verdict === 'broken' ? `: ${plain(source.reason ?? '', 200)}` : ' could not be fetched'}`,
  );

interface Outcome {
  current?: Case;
  decision?: Decision;
  /** Why it cannot be renewed. */
  problem?: string;
  /** What the dashboard says of it now. */
  earlier: Entry[];
}

function entriesFor(
  { note, report }: Required<Subject>,
  { current, decision, problem = decision?.problem, earlier }: Outcome,
  night: Night,
): Entry[] {
  const entry = (section: Section, text: string, news?: unknown): Entry => ({
    section,
    note: noteKey(note.file),
    text: `${code(note.file, 300)}: ${text}`,
    news: news === undefined ? undefined : digest([note.file, news]).slice(0, 6),
  });
  const codes = fingerprints(report);
  const opens = decision?.actions.some(({ type }) => type === 'open');
  const number = opens
    ? pendingNumber(noteKey(note.file))
    : current?.item && current.move !== 'close' && `#${current.item.number}`;
  const repins = current?.move === 'repin' || current?.move === 'propose-repin';
  const section = number ? 'review' : current?.move === 'stay-closed' ? 'dismissed' : undefined;
  const reference = number || `#${current?.closure?.number}`;
  // An outage takes nothing off the dashboard.
  const standing = earlier.filter((old) =>
    section
      ? old.section === section && old.text.includes(`: ${reference},`)
      : old.section === 'waiting' || old.section === 'links',
  );
  if (hasOutage(report) && standing.length && !repins && (section || !codes.length))
    return [...standing, ...earlier.filter((old) => old.section === 'frozen')];

  const entries: Entry[] = [];
  if (problem)
    entries.push(entry('blocked', [plain(problem), whatChanged(report)].filter(Boolean).join('; '), problem));
  if (section) {
    const what = repins
      ? 'ticked, and its re-pin is ready to merge'
      : whatChanged(report) || whatFailed(report) || 'a person has pushed to it';
    entries.push(
      entry(section, `${reference}, ${what}`, section === 'review' && !repins && codes.length ? codes : undefined),
    );
  } else if (decision?.waiting) entries.push(entry('waiting', whatChanged(report), codes));
  else if (note.kind === 'links' && codes.length) entries.push(entry('links', whatChanged(report), codes));
  else if (isSetAside(note, night.settings))
    return isSuperseded(note)
      ? [entry('skipped', 'it is superseded')]
      : [entry('stale', `status ${code(note.status ?? '', 50)}`)];
  else if (report.outcome === 'skipped' && note.kind === 'note')
    entries.push(entry('skipped', plain(report.reason ?? '')));
  else if (report.outcome === 'blocked') {
    const broken = report.sources.filter(({ verdict }) => verdict === 'broken').map(({ reason }) => reason);
    entries.push(
      entry(
        'blocked',
        whatFailed(report) || plain(report.reason ?? ''),
        note.problem ?? (broken.length ? broken : undefined),
      ),
    );
  }
  const outdated = report.sources.filter(({ atLatest }) => differs({ verdict: atLatest }));
  if (hasOutage(report)) return [...entries, ...earlier.filter((old) => old.section === 'frozen')];
  return outdated.length ? [...entries, entry('frozen', listed(outdated, sourceName))] : entries;
}

export interface Findings {
  decisions: Map<Case, Decision>;
  problems: Map<Subject['note'], string>;
  paused?: Closure;
  memory: Pick<MarkerOf<'dashboard'>, 'closures' | 'told'>;
}

export function planDashboard(
  night: Night,
  { dashboard: item, history }: ForgeState,
  { decisions, problems, paused, memory }: Findings,
): Action[] {
  if (item && isFromLaterRelease(item.body)) return [];
  const before = Map.groupBy(entriesIn(item?.body ?? ''), ({ note }) => note);
  const byNote = new Map([...decisions].map(([current, decision]) => [current.note, { current, decision }]));
  const entries = night.subjects.flatMap(({ note, report }) => {
    const earlier = before.get(noteKey(note.file)) ?? [];
    return report
      ? entriesFor({ note, report }, { ...byNote.get(note), problem: problems.get(note), earlier }, night)
      : earlier;
  });
  if (paused) {
    const text = `Renewals: #${paused.number} was closed on ${paused.day}, which pauses them for ${counted(night.settings.refreshAfterDays, 'day')}`;
    entries.push({ section: 'dismissed', note: noteKey(VERIFIED_KEY), text });
  }
  if (!item && !entries.length && !memory.closures.length && !Object.keys(memory.told).length) return [];

  const seenBefore = readMarker(item?.body, 'dashboard')?.seen ?? [];
  // A run for some notes cannot tell what became of entries that did not fit in the body.
  const seen = unique([...entries.flatMap(({ news }) => news ?? []), ...(night.named ? seenBefore : [])])
    .sort()
    .slice(0, MOST_SEEN);
  const upTo = history && !night.named ? night.today : readUpTo(item?.body);
  const body = dashboardBody(entries, { kind: 'dashboard', ...memory, seen }, upTo);
  const reopen = Boolean(item?.closedOn) && seen.some((news) => !seenBefore.includes(news));
  return item && !reopen && sameDashboard(item.body, body)
    ? []
    : [{ type: 'dashboard', item, reopen, title: DASHBOARD_TITLE, body }];
}
