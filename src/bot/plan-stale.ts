// The actions that each move of the lifecycle comes to.
import { ranked } from '../collections.ts';
import { editFor, showingOf } from '../verify/outcome.ts';
import { differs, type NoteReport } from '../verify/report.ts';
import { noteKey } from './bodies/dashboard.ts';
import {
  acceptedBody,
  acceptedTitle,
  changedAgainComment,
  followUpBody,
  noteName,
  staleBody,
  staleTitle,
  withdrawnBody,
} from './bodies/stale.ts';
import { blobId, rebuild } from './branches.ts';
import { type Case, tryEdit } from './cases.ts';
import { fingerprints, holdsUnsavedWork, isWholeFile } from './closures.ts';
import type { Comments } from './comments.ts';
import { type MarkerOf, readMarker, withMarker } from './marker.ts';
import type { Action, Item, Night } from './model.ts';

/** What becomes of a case tonight. `problem` is why its note cannot be edited. */
export interface Decision {
  actions: Action[];
  waiting?: boolean;
  problem?: string;
}

/** Gone code and lost quotes first, whole files last. */
function urgency({ sources }: NoteReport): number {
  const changed = sources.filter(differs);
  if (changed.some(({ verdict, lostQuotes }) => verdict === 'gone' || lostQuotes.length)) return 2;
  return changed.every(isWholeFile) ? 0 : 1;
}

/** The marker is changed in the same request, so that this closing is never taken for a dismissal. */
export function withdraw(item: Item, why: string): Action {
  const marker = readMarker(item.body, 'stale') ?? {
    kind: 'stale',
    file: '?',
    note: '',
    code: [],
    showing: { citations: '', date: '', repins: [] },
  };
  return {
    type: 'close',
    item,
    why,
    title: item.title,
    body: withMarker(withdrawnBody(item.body, why), { ...marker, phase: 'withdrawn' }),
  };
}

async function ask(current: Case, night: Night): Promise<Decision> {
  const { note, report, item, branchName, branch } = current;
  const pull = item ? item.branch !== undefined : night.settings.onChange === 'pull-request';
  const bytes = pull ? await tryEdit(note, editFor(note, report, night.settings, night.today)) : undefined;
  if (typeof bytes === 'string') return { actions: [], problem: bytes };
  const showing = showingOf(note, report, night.today);
  const marker = {
    kind: 'stale',
    file: note.file,
    note: blobId(note.bytes),
    code: fingerprints(report),
    showing,
    phase: 'asking',
  } as const;
  const text = { title: staleTitle(note), body: staleBody(report, marker, pull, night.settings.changedStatus) };
  const pushes =
    bytes && !holdsUnsavedWork(current)
      ? rebuild(branchName, branch, [{ note, bytes }], `Mark ${noteName(note)} as ${night.settings.changedStatus}`)
      : [];
  return {
    actions: [
      ...pushes,
      item
        ? { type: 'rewrite', item, ...text }
        : { type: 'open', branch: pull ? branchName : undefined, key: noteKey(note.file), ...text },
    ],
  };
}

function repinPush({ note, branchName, branch, repinned, facts }: Case): Action[] {
  const message = `Re-pin ${noteName(note)}, which a reviewer found to hold`;
  if (!repinned) return [];
  if (!facts.pushed) return rebuild(branchName, branch, [{ note, bytes: repinned }], message, true);
  if (branch?.accepted || branch?.note?.bytes.equals(repinned)) return [];
  return [
    {
      type: 'push',
      branch: branchName,
      lease: branch?.head,
      commit: { message, files: new Map([[note.file, repinned]]), onTop: true, accepted: true },
    },
  ];
}

function proposeRepin(
  current: Case,
  from: { number: number; code: string[]; showing?: MarkerOf<'stale'>['showing'] },
): Decision {
  const { note, branchName } = current;
  const { number, code, showing } = from;
  if (!showing) return { actions: [] };
  if (holdsUnsavedWork(current))
    return {
      actions: [],
      problem: `its re-pin waits, because the branch ${branchName} has someone's commits; merge or delete it`,
    };
  const since = fingerprints(current.report).filter((own) => !code.includes(own));
  const marker: MarkerOf<'stale'> = {
    kind: 'stale',
    file: note.file,
    note: blobId(note.bytes),
    code: [...code, ...since],
    showing,
    phase: 'accepted',
  };
  const body = followUpBody(number, marker, since.length > 0);
  return {
    actions: [
      ...repinPush(current),
      { type: 'open', branch: branchName, key: noteKey(note.file), title: acceptedTitle(note), body },
    ],
  };
}

function repin(current: Case, item: Item, marker: MarkerOf<'stale'>): Decision {
  if (!item.branch) {
    // The marker stays as it is: should the run stop here, a ticked and closed issue asks for the same.
    const proposal = proposeRepin(current, { ...marker, number: item.number });
    const close: Action = {
      type: 'close',
      item,
      why: 'a pull request re-pins the note',
      title: item.title,
      body: item.body,
    };
    return proposal.problem ? proposal : { actions: [close, ...proposal.actions] };
  }
  const retitle: Action = {
    type: 'rewrite',
    item,
    title: acceptedTitle(current.note),
    body: acceptedBody(item.body, { ...marker, phase: 'accepted' }),
  };
  return { actions: [...repinPush(current), ...(marker.phase === 'accepted' ? [] : [retitle])] };
}

function whySettled({ outcome }: NoteReport): string {
  return outcome === 'verified'
    ? 'the note holds again'
    : 'the note was edited, and is no longer checked against this code';
}

async function decide(current: Case, night: Night, comments: Comments): Promise<Decision> {
  const { move, item, marker, closure, report, facts } = current;
  const codes = fingerprints(report);
  const tell = () =>
    item?.branch && facts.news === 'code' && facts.note === 'stale'
      ? comments.say(item, codes, () => changedAgainComment(report, codes))
      : [];
  if (move === 'open' || move === 'rewrite') return ask(current, night);
  if (move === 'propose-repin' && closure) return proposeRepin(current, closure);
  if (move === 'close' && item) return { actions: [withdraw(item, whySettled(report))] };
  if (move === 'comment') return { actions: tell() };
  if (move !== 'repin' || !item || !marker) return { actions: [] };
  const decision = repin(current, item, marker);
  return { ...decision, actions: [...decision.actions, ...tell()] };
}

/** `others` are open for notes that this run is not about, and take up slots all the same. */
export async function planStale(
  cases: Case[],
  others: number,
  night: Night,
  comments: Comments,
): Promise<Map<Case, Decision>> {
  const decisions = new Map<Case, Decision>();
  let slots = night.settings.maxOpen - others - cases.filter(({ item, move }) => item && move !== 'close').length;
  slots -= cases.filter(({ move }) => move === 'propose-repin').length;
  for (const current of ranked(cases, ({ report }) => urgency(report))) {
    const decision =
      current.move === 'open' && slots <= 0 ? { actions: [], waiting: true } : await decide(current, night, comments);
    if (current.move === 'open' && decision.actions.length) slots--;
    decisions.set(current, decision);
  }
  return decisions;
}
