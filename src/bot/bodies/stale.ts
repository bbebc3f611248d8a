// The body of a stale note's pull request or issue, and how a reviewer's tick is read from it.
import { unique } from '../../collections.ts';
import { blocks, bullets, code, counted, defused, folded, oneLine, plain } from '../../markdown.ts';
import type { Note } from '../../notes/note.ts';
import { short } from '../../report/describe.ts';
import {
  changeBlocks,
  type Detail,
  fitted,
  nearbyBlocks,
  sourceLine,
  suspectSentences,
} from '../../report/evidence.ts';
import { differs, type NoteReport } from '../../verify/report.ts';
import { type MarkerOf, withMarker, writeMarker } from '../marker.ts';
import { MOST_BODY } from '../model.ts';

type StaleMarker = MarkerOf<'stale'>;

const MOVES = '<!-- reverify:moves -->';
/** Left free for the line that closing or accepting adds. */
const SPARE = 1000;

export const noteName = ({ id }: Note) => defused(oneLine(id, 150));

export function staleTitle(note: Note): string {
  return `Cited code changed: ${noteName(note)}`;
}

export function acceptedTitle(note: Note): string {
  return `Re-pin, since it still holds: ${noteName(note)}`;
}

/** Quoted code cannot imitate the line that is looked for: in a diff, every line starts with a mark. */
function splitAtMoves(body: string): [evidence: string, moves: string] {
  const at = body.lastIndexOf(`\n${MOVES}`);
  return at < 0 ? [body, ''] : [body.slice(0, at).trimEnd(), body.slice(at)];
}

export function isTicked(body: string): boolean {
  return /^\s*[-*+] \[[xX]\] /m.test(splitAtMoves(body)[1]);
}

function box({ showing }: StaleMarker, mark: ' ' | 'x'): string {
  const commits = unique(showing.repins.map(({ commit }) => code(short(commit)))).slice(0, 5);
  return `- [${mark}] **The note holds at this commit** (${commits.join(', ')}).`;
}

function moves(marker: StaleMarker, pull: boolean, status: string): string {
  const { obstacle } = marker.showing;
  const tick = obstacle
    ? []
    : [`${box(marker, ' ')} Tick this, and the next run ${pull ? 'turns this into' : 'opens'} a re-pin.`];
  const others = pull
    ? [
        `**Merge** if the note is wrong now. That sets ${code(`status: ${status}`)} and nothing else.`,
        '**Push a fix** to this branch to mend the note. The bot will not overwrite it.',
      ]
    : ['**Edit the note** if it is wrong now: mend it, or change its `status`. This issue then closes itself.'];
  return blocks(
    MOVES,
    '### What to do',
    [...tick, bullets([...others, '**Close** to ignore this until the cited code changes again.'])].join('\n'),
    obstacle && `It cannot be re-pinned from here: ${plain(obstacle)}.`,
  );
}

function evidence(report: NoteReport, detail: Detail): string {
  const changed = report.sources.filter(differs);
  const others = report.sources.filter((source) => !differs(source));
  const suspect = suspectSentences(report, detail);
  const nearby = others.slice(0, detail.items).flatMap((source) => nearbyBlocks(source, detail));
  return blocks(
    `Code that ${code(report.file, 300)} cites has changed. The note claims:`,
    `> ${plain(report.summary ?? report.title ?? report.id, 1000)}`,
    suspect && ['### Probably wrong now', suspect],
    '### What changed',
    changed.slice(0, detail.items).map((source) => changeBlocks(source, detail)),
    changed.length > detail.items &&
      `_${counted(changed.length - detail.items, 'more source')} changed, which did not fit._`,
    nearby.length > 0 && ['### Changed near the code that holds', ...nearby],
    others.length > 0 && folded(counted(others.length, 'other source'), bullets(others.map(sourceLine), detail.items)),
  );
}

export function staleBody(report: NoteReport, given: StaleMarker, pull: boolean, status: string): string {
  const obstacle = 'it has too many sources; use `reverify check` and `reverify accept`';
  const marker =
    writeMarker(given).length < MOST_BODY / 3
      ? given
      : { ...given, showing: { ...given.showing, repins: [], obstacle } };
  return fitted(MOST_BODY - SPARE, (detail) =>
    withMarker(blocks(evidence(report, detail), moves(marker, pull, status)), marker),
  );
}

/** The evidence stays as the reviewer read it. */
export function acceptedBody(body: string, marker: StaleMarker): string {
  const steps = bullets([
    '**Merge** to re-pin the note to that commit and keep it current.',
    '**Untick** the box or **close** this if that was a mistake.',
  ]);
  return withMarker(blocks(splitAtMoves(body)[0], MOVES, '### What to do', `${box(marker, 'x')}\n${steps}`), marker);
}

export function followUpBody(number: number, marker: StaleMarker, changedAgain: boolean): string {
  const lead = `In #${number}, a reviewer read the change under ${code(marker.file, 300)} and ticked that the note still holds.`;
  return acceptedBody(
    blocks(
      lead,
      changedAgain && 'The cited code has changed again since. You will be asked about that once this is merged.',
    ),
    marker,
  );
}

export function withdrawnBody(body: string, why: string): string {
  return `**Closed by reverify:** ${why}.\n\n${body}`;
}

export function changedAgainComment(report: NoteReport, codes: string[]): string {
  const lead =
    'The cited code has changed again since this was written. The bot leaves this pull request as it is. From the pin to the latest commit:';
  const changes = (detail: Detail) =>
    report.sources
      .filter(differs)
      .slice(0, detail.items)
      .map((source) => changeBlocks(source, detail));
  return fitted(MOST_BODY, (detail) => withMarker(blocks(lead, changes(detail)), { kind: 'comment', code: codes }));
}
