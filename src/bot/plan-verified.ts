// The life of the one pull request that renews verified notes.
import { daysSince } from '../dates.ts';
import { digest } from '../digest.ts';
import { code } from '../markdown.ts';
import type { Note } from '../notes/note.ts';
import { editFor } from '../verify/outcome.ts';
import { withdrawnBody } from './bodies/stale.ts';
import {
  noLongerHoldComment,
  type Part,
  partFor,
  partsIn,
  ROOM_FOR_DIFFS,
  verifiedBody,
  verifiedTitle,
} from './bodies/verified.ts';
import { blobId, isBuilt, type NoteChange, rebuild } from './branches.ts';
import { tryEdit } from './cases.ts';
import { holdsUnsavedWork, isRecent } from './closures.ts';
import type { Comments } from './comments.ts';
import { type Closure, isFromLaterRelease, readMarker, withMarker } from './marker.ts';
import {
  type Action,
  type Branch,
  type ForgeState,
  type Item,
  type Night,
  type Subject,
  VERIFIED_BRANCH,
} from './model.ts';

interface Member extends NoteChange {
  part?: Part;
}

export interface VerifiedPlan {
  actions: Action[];
  /** Notes that are due but can never be proposed, and why. */
  problems: Map<Note, string>;
  /** A closing that still buys time. */
  paused?: Closure;
  /** The branch is in use. */
  wanted: boolean;
}

interface Surroundings {
  night: Night;
  state: ForgeState;
  closure?: Closure;
  comments: Comments;
  /** Notes with a pull request of their own, which would conflict with this one. */
  busy: Set<Note>;
}

const keyOf = (file: string, bytes: Buffer) => digest([file, blobId(bytes)]).slice(0, 8);
const editsDigest = (edits: [file: string, bytes: Buffer][]) =>
  digest(edits.map(([file, bytes]) => keyOf(file, bytes)).sort());

async function renewed({ note, report }: Subject, { settings, today }: Night): Promise<Member | string | undefined> {
  if (!report) return undefined;
  const bytes = await tryEdit(note, editFor(note, report, settings, today));
  if (typeof bytes === 'string') return bytes;
  if (bytes.equals(note.bytes)) return undefined;
  const part = partFor(report, keyOf(note.file, bytes));
  const tooLong =
    part.text.length > ROOM_FOR_DIFFS ||
    report.sources.some(({ nearby }) => nearby.some(({ diff }) => /^\\ \d+ more lines$/m.test(diff)));
  return tooLong
    ? 'it holds, but the changes nearby are too long for a pull request; read them with `reverify check`, then `reverify update`'
    : { note, bytes, part };
}

function leaveToPerson(item: Item, { night, comments }: Surroundings): Action[] {
  if (night.named) return [];
  const files = night.subjects.flatMap(({ note, report }) =>
    report?.outcome === 'stale' && item.body.includes(code(note.file, 300)) ? [note.file] : [],
  );
  const codes = files.map((file) => digest(file).slice(0, 10));
  const known = comments.told[item.number] ?? [];
  return codes.some((own) => !known.includes(own))
    ? comments.say(item, codes, () => noLongerHoldComment(files, codes))
    : [];
}

/** Which notes the pull request should have, each as it is there already or as it is renewed tonight. */
async function membersOf(
  item: Item | undefined,
  branch: Branch | undefined,
  admitsDue: boolean,
  { night, busy }: Surroundings,
  problems: Map<Note, string>,
): Promise<Member[]> {
  const edits = (item && branch?.edits) || new Map<string, never>();
  const parts = partsIn(item?.body ?? '');
  const described =
    readMarker(item?.body, 'verified')?.edits === editsDigest([...edits].map(([file, { bytes }]) => [file, bytes]));
  const [kept, fresh]: [Member[], Member[]] = [[], []];
  for (const subject of night.subjects.filter(({ note }) => note.kind === 'note' && !busy.has(note))) {
    const { note, report } = subject;
    const edit = edits.get(note.file);
    const part = edit && parts.get(keyOf(note.file, edit.bytes));
    const old =
      edit?.from === blobId(note.bytes) && (part || described) ? { note, bytes: edit.bytes, part } : undefined;
    const due = daysSince(note.lastVerified, night.today) >= night.settings.refreshAfterDays;
    const holds = report?.outcome === 'verified';
    if (old && (!report || report.outcome === 'blocked' || (holds && !admitsDue))) kept.push(old);
    else if (holds && (edit || night.named || due)) {
      const member = await renewed(subject, night);
      if (typeof member === 'string') problems.set(note, member);
      else if (member && (edit || night.named || admitsDue)) (edit ? kept : fresh).push(member);
    }
  }
  // Re-pinning hides a change nearby for good, so a note whose diffs do not fit waits for the next pull request.
  let room = ROOM_FOR_DIFFS;
  const fitting = [...kept, ...fresh].filter(({ part }) => {
    const length = part?.nearby ? part.text.length + 2 : 0;
    if (length > room) return false;
    room -= length;
    return true;
  });
  return fitting.sort((a, b) => (a.note.file < b.note.file ? -1 : 1));
}

/** Whether all that would change is that notes drop out which were edited on the base and not compared tonight. */
function onlyAwaitsComparing(branch: Branch, members: Member[], { night, busy }: Surroundings): boolean {
  const edits = new Map(branch.edits);
  const staying = new Set(members.map(({ note }) => note));
  for (const { note, report } of night.subjects) {
    const outage = report?.outcome === 'blocked' && report.sources.some(({ verdict }) => verdict === 'unreachable');
    if ((!report || outage) && !staying.has(note) && !busy.has(note)) edits.delete(note.file);
  }
  return edits.size < branch.edits.size && isBuilt({ ...branch, edits }, members);
}

export async function planVerified(surroundings: Surroundings): Promise<VerifiedPlan> {
  const { night, state, closure } = surroundings;
  const { today, settings, named } = night;
  const item = state.open.find(({ branch }) => branch === VERIFIED_BRANCH);
  const branch = state.branches.get(VERIFIED_BRANCH);
  const problems = new Map<Note, string>();
  if (item && isFromLaterRelease(item.body)) return { actions: [], problems, wanted: true };
  if (item && branch && !branch.sealed) return { actions: leaveToPerson(item, surroundings), problems, wanted: true };

  const marker = readMarker(item?.body, 'verified');
  const paused = !item && closure?.how === 'dismissed' && isRecent(closure, night) ? closure : undefined;
  let admitsDue = !named && !paused && daysSince(marker?.since, today) >= settings.refreshAfterDays;
  let members = await membersOf(item, branch, admitsDue, surroundings, problems);
  // Closing it only to open the next one would be noise.
  if (item && !named && !members.length) {
    admitsDue = true;
    members = await membersOf(item, branch, admitsDue, surroundings, problems);
  }
  if (item && branch && onlyAwaitsComparing(branch, members, surroundings))
    return { actions: [], problems, wanted: true };
  if (!members.length) {
    const why = 'none of its notes is left to renew';
    const body =
      item && withMarker(withdrawnBody(item.body, why), { kind: 'verified', since: today, edits: '', withdrawn: true });
    return {
      actions: item && body ? [{ type: 'close', item, why, title: item.title, body }] : [],
      problems,
      paused,
      wanted: Boolean(paused),
    };
  }
  if (holdsUnsavedWork({ branch, closure })) {
    for (const { note } of members)
      problems.set(
        note,
        `its renewal waits, because the branch ${VERIFIED_BRANCH} has someone's commits; merge or delete it`,
      );
    return { actions: [], problems, wanted: true };
  }

  const edits = editsDigest(members.map(({ note, bytes }) => [note.file, bytes]));
  const title = verifiedTitle(members.length);
  const before = partsIn(item?.body ?? '');
  const carriesOn = !admitsDue && members.some(({ note, bytes }) => before.has(keyOf(note.file, bytes)));
  const since = marker && carriesOn ? marker.since : today;
  const body = verifiedBody(
    members.map(({ part }) => part),
    { kind: 'verified', since, edits },
    settings.refreshAfterDays,
  );
  const actions: Action[] = rebuild(VERIFIED_BRANCH, branch, members, title);
  if (!item) actions.push({ type: 'open', branch: VERIFIED_BRANCH, key: '', title, body });
  else if (marker?.edits !== edits) actions.push({ type: 'rewrite', item, title, body });
  return { actions, problems, wanted: true };
}
