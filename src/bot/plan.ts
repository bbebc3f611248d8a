// The planner: from the reports and the forge's present state to a list of actions. It does nothing itself.
import { type Case, gatherCases } from './cases.ts';
import { lastClosures, VERIFIED_KEY } from './closures.ts';
import { Comments } from './comments.ts';
import type { Closure } from './marker.ts';
import { type Action, type ForgeState, type Night, type Push, VERIFIED_BRANCH } from './model.ts';
import { planDashboard } from './plan-dashboard.ts';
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

  const byFile = new Map(cases.map((current) => [current.note.file, current]));
  const peoplesHeads = new Set(
    [...state.branches].flatMap(([name, { sealed, head }]) =>
      sealed || actions.some((action) => action.type === 'push' && action.branch === name) ? [] : [head],
    ),
  );
  const stillCounts = (closure: Closure) => {
    const current = byFile.get(closure.file);
    // It is the proof that those commits are kept in a closed pull request.
    if (peoplesHeads.has(closure.head ?? '')) return true;
    if (closure.file === VERIFIED_KEY) return closure === verified.paused;
    if (!current) return night.named && closure.how !== 'settled';
    return (
      !current.item &&
      (current.facts.last !== 'nothing' || (current.facts.note === 'unknown' && closure.how !== 'settled'))
    );
  };
  const closing = actions.flatMap((action) => (action.type === 'close' ? [`${action.item.number}`] : []));
  const told = Object.fromEntries(Object.entries(comments.told).filter(([number]) => !closing.includes(number)));
  const memory = { closures: [...closures.values()].filter(stillCounts).sort((a, b) => a.number - b.number), told };
  actions.push(...planDashboard(night, state, { ...verified, decisions, memory }));
  return actions.sort((a, b) => ORDER.indexOf(a.type) - ORDER.indexOf(b.type));
}
