// Each note together with its pull request or issue, reduced to the facts that the lifecycle asks about.
import { messageOf } from '../errors.ts';
import { editedNote } from '../notes/edit.ts';
import type { Note, NoteEdit } from '../notes/note.ts';
import { acceptance, type Showing, showingOf } from '../verify/outcome.ts';
import { differs, failed, type NoteReport } from '../verify/report.ts';
import { isTicked } from './bodies/stale.ts';
import { blobId, staleBranchNames } from './branches.ts';
import { fingerprints, stillDismissed } from './closures.ts';
import { type Facts, type Move, moveFor } from './lifecycle.ts';
import { type Closure, isFromLaterRelease, type MarkerOf, readMarker } from './marker.ts';
import { type Branch, type ForgeState, type Item, type Night, VERIFIED_BRANCH } from './model.ts';

export interface Case {
  note: Note;
  report: NoteReport;
  branchName: string;
  branch?: Branch;
  item?: Item;
  marker?: MarkerOf<'stale'>;
  closure?: Closure;
  /** The note as re-pinned, for the moves that re-pin. */
  repinned?: Buffer;
  facts: Facts;
  move: Move;
}

/** The edited note, or why it cannot be edited. */
export async function tryEdit(note: Note, edit: NoteEdit | string | undefined): Promise<Buffer | string> {
  if (typeof edit !== 'object') return edit ?? 'there is nothing to edit';
  return editedNote(note, edit).catch(messageOf);
}

async function accepted(note: Note | undefined, showing: Showing | undefined): Promise<Buffer | undefined> {
  // The day of the showing throughout, so that the result is the same on every later night.
  const edited = note && showing && (await tryEdit(note, acceptance(note, showing, showing.date)));
  return typeof edited === 'string' ? undefined : edited;
}

export function hasOutage({ sources }: NoteReport): boolean {
  return sources.some(({ verdict }) => verdict === 'unreachable');
}

/** A named note is compared even if it was set aside, which does not make it stale anew. */
function standing(report: NoteReport, open: boolean): Facts['note'] {
  if (report.outcome === 'blocked' || (open && report.outcome === 'stale' && hasOutage(report))) return 'unknown';
  return report.outcome === 'stale' ? 'stale' : 'settled';
}

function newsFor(
  note: Note,
  report: NoteReport,
  marker: Case['marker'],
  branch: Branch | undefined,
  ticked: boolean,
): Facts['news'] {
  if (!marker) return 'note';
  const codes = report.outcome === 'stale' ? fingerprints(report) : [];
  if (codes.some((code) => !marker.code.includes(code))) return 'code';
  const boxIsDue =
    Boolean(marker.showing.obstacle) && marker.showing.repins.length > 0 && !showingOf(note, report, '').obstacle;
  const boxIsVoid = !marker.showing.obstacle && report.sources.some(failed) && report.sources.some(differs);
  const undone = !ticked && (marker.phase !== 'asking' || branch?.accepted);
  const edited = marker.note !== blobId(note.bytes) || marker.file !== note.file;
  return edited || undone || boxIsDue || boxIsVoid || codes.length !== marker.code.length ? 'note' : 'nothing';
}

async function caseOf(
  base: Pick<Case, 'note' | 'report' | 'branchName' | 'item' | 'closure'>,
  state: ForgeState,
  night: Night,
): Promise<Case> {
  const { note, report, item, closure } = base;
  const branch = state.branches.get(base.branchName);
  const marker = readMarker(item?.body, 'stale');
  const pushed = Boolean(item?.branch && branch && !branch.sealed);
  const tick = item && isTicked(item.body) ? marker?.showing : undefined;
  const repinned = await (item ? accepted(pushed ? branch?.note : note, tick) : accepted(note, closure?.showing));
  const ticked = Boolean(tick && (repinned || (pushed && branch?.accepted)));
  const dismissed =
    closure &&
    (report.outcome === 'stale'
      ? stillDismissed(closure, report, night)
      : report.outcome === 'blocked' && closure.how === 'dismissed');
  const facts: Facts = {
    open: Boolean(item),
    note: standing(report, Boolean(item)),
    ticked,
    pushed,
    news: newsFor(note, report, marker, branch, ticked),
    last: !item && repinned && !repinned.equals(note.bytes) ? 'accepted' : dismissed ? 'dismissed' : 'nothing',
  };
  const move = (item && isFromLaterRelease(item.body)) || (pushed && !marker) ? 'leave' : moveFor(facts);
  return { ...base, branch, marker, repinned, facts, move };
}

/** A case for each note that was checked, and what is open for no note at all or as a second one. */
export async function gatherCases(
  night: Night,
  state: ForgeState,
  closures: Map<string, Closure>,
): Promise<{ cases: Case[]; orphans: Item[] }> {
  const notes = night.subjects.map(({ note }) => note).filter(({ kind }) => kind === 'note');
  const names = staleBranchNames(notes);
  const [byFile, byBranch] = [
    new Map(notes.map((note) => [note.file, note])),
    new Map([...names].map(([note, name]) => [name, note])),
  ];
  const items = new Map<Note, Item>();
  const orphans: Item[] = [];
  // A pull request goes before an issue, and then the older one.
  const open = state.open.toSorted((a, b) => Number(!a.branch) - Number(!b.branch) || a.number - b.number);
  for (const item of open.filter(({ branch }) => branch !== VERIFIED_BRANCH)) {
    const file = readMarker(item.body, 'stale')?.file;
    const note = byFile.get(file ?? '') ?? byBranch.get(item.branch ?? '');
    if (note && !items.has(note)) items.set(note, item);
    else if (file !== undefined) orphans.push(item);
  }
  const cases: Case[] = [];
  for (const { note, report } of night.subjects) {
    const item = items.get(note);
    const branchName = item?.branch ?? names.get(note);
    if (report && branchName)
      cases.push(await caseOf({ note, report, branchName, item, closure: closures.get(note.file) }, state, night));
  }
  return { cases, orphans };
}
