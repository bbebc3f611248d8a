// The planner: from the reports and the forge's present state to a list of actions. It does nothing itself.
import { type Case, gatherCases } from './cases.ts';
import { closureOf, lastByNote, lastClosures, VERIFIED_KEY } from './closures.ts';
import { Comments } from './comments.ts';
import { type Closure, readMarker } from './marker.ts';
import { type Action, type ForgeState, type Night, type Push, VERIFIED_BRANCH } from './model.ts';
import { type Findings, planDashboard } from './plan-dashboard.ts';
import { planStale, withdraw } from './plan-stale.ts';
import { planVerified } from './plan-verified.ts';

/**
 * Any prefix of this order leaves a state that the next run completes. Closing comes before the push, since deleting
 * a branch would close its pull request without our marker; the dashboard's memory is written last.
 */
const ORDER: Action['type'][] = ['close', 'push', 'rewrite', 'open', 'comment', 'dashboard'];

/** Our own branches that nothing needs any more. A dismissed one stays, so that its pull request can be reopened. */
function leftoverBranches(state: ForgeState, actions: Action[], needed: (name: string) => boolean): Push[] {
  const closing = new Set(actions.flatMap((action) => (action.type === 'close' ? [action.item] : [])));
  const opening = actions.flatMap((action) => (action.type === 'open' ? [action.branch] : []));
  const inUse = new Set([...state.open.filter((item) => !closing.has(item)).map(({ branch }) => branch), ...opening]);
  return [...state.branches].flatMap(([name, { sealed, head }]) =>
    sealed && !inUse.has(name) && !needed(name) ? [{ type: 'push', branch: name, lease: head }] : [],
  );
}

interface Known {
  night: Night;
  state: ForgeState;
  cases: Case[];
  closures: Map<string, Closure>;
  comments: Comments;
  paused?: Closure;
}

/** What the next run has to know without reading the history, once these actions are done. */
function memoryAfter(
  actions: Action[],
  { night, state, cases, closures, comments, paused }: Known,
): Findings['memory'] {
  const closing = actions.filter((action) => action.type === 'close');
  const ours = closing.flatMap(({ item, body }) => closureOf({ ...item, body }, night.today) ?? []);
  const latest = lastByNote([...closures.values(), ...ours]);
  const byFile = new Map(cases.map((current) => [current.note.file, current]));
  const pushed = new Set(actions.flatMap((action) => (action.type === 'push' ? [action.branch] : [])));
  const peoplesHeads = new Set(
    [...state.branches].flatMap(([name, { sealed, head }]) => (sealed || pushed.has(name) ? [] : [head])),
  );

  function stillCounts(closure: Closure): boolean {
    const current = byFile.get(closure.file);
    // It is the proof that those commits are kept in a closed pull request.
    if (peoplesHeads.has(closure.head ?? '')) return true;
    if (closure.file === VERIFIED_KEY) return closure === paused;
    if (closure.how === 'settled') return false;
    if (!current) return false;
    return current.item
      ? closure.how === 'accepted'
      : current.facts.last !== 'nothing' || current.facts.note === 'unknown';
  }

  const isInScope = ({ file }: Closure) => !night.named || file === VERIFIED_KEY || byFile.has(file);
  const others =
    readMarker(state.dashboard?.body, 'dashboard')?.closures.filter((closure) => !isInScope(closure)) ?? [];
  const staysOpen = (number: string) => !closing.some(({ item }) => `${item.number}` === number);
  return {
    closures: [...[...latest.values()].filter((closure) => isInScope(closure) && stillCounts(closure)), ...others].sort(
      (a, b) => a.number - b.number,
    ),
    told: Object.fromEntries(Object.entries(comments.told).filter(([number]) => staysOpen(number))),
  };
}

export async function plan(night: Night, state: ForgeState): Promise<Action[]> {
  const closures = lastClosures(state);
  const comments = new Comments(state);
  const { cases, orphans } = await gatherCases(night, state, closures);
  const unwanted = night.named
    ? []
    : orphans.filter(({ branch }) => state.branches.get(branch ?? '')?.sealed !== false);
  const openStale = state.open.filter(({ branch }) => branch !== VERIFIED_BRANCH).length;
  const decisions = await planStale(
    cases,
    openStale - unwanted.length - cases.filter(({ item }) => item).length,
    night,
    comments,
  );
  const busy = new Set(
    cases.filter(({ item, move }) => (item && move !== 'close') || move === 'propose-repin').map(({ note }) => note),
  );
  const verified = await planVerified({ night, state, closure: closures.get(VERIFIED_KEY), comments, busy });
  const actions = [
    ...unwanted.map((item) => withdraw(item, 'its note is gone, or has another pull request')),
    ...[...decisions.values()].flatMap((decision) => decision.actions),
    ...verified.actions,
  ];

  const byBranch = new Map(cases.map((current) => [current.branchName, current]));
  const keeps = (current: Case | undefined) =>
    current ? current.move === 'stay-closed' || current.facts.note === 'unknown' : night.named;
  actions.push(
    ...leftoverBranches(state, actions, (name) =>
      name === VERIFIED_BRANCH ? verified.wanted : keeps(byBranch.get(name)),
    ),
  );

  const memory = memoryAfter(actions, { night, state, cases, closures, comments, paused: verified.paused });
  actions.push(...planDashboard(night, state, { ...verified, decisions, memory }));
  return actions.sort((a, b) => ORDER.indexOf(a.type) - ORDER.indexOf(b.type));
}
