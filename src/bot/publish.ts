// Reading the forge's state, and carrying a plan out.
import { DAY_SECONDS, dayOf, secondsOf } from '../dates.ts';
import { UsageError } from '../errors.ts';
import { readUpTo, sameDashboard, withNumbers } from './bodies/dashboard.ts';
import { isTicked } from './bodies/stale.ts';
import type { Clone } from './clone.ts';
import { DASHBOARD_LABEL, type Forge, LABEL, PullRequestsForbidden } from './forge.ts';
import { readMarker } from './marker.ts';
import type { Action, Comment, ForgeState, Item, Night } from './model.ts';
import { plan } from './plan.ts';

/** What publishing needs of the forge and of the repository. */
export interface Destination {
  forge: Pick<Forge, 'pulls' | 'issues' | 'ownComments' | 'bodyNow' | 'openPull' | 'openIssue' | 'edit' | 'comment'>;
  clone: Pick<Clone, 'branches' | 'push'>;
  base: string;
}

export interface Published {
  /** The numbers of the pull requests that were opened or rewritten. */
  pulls: number[];
  dashboard?: number;
  /** Set if pull requests could not be opened. The rest was done. */
  refusal?: PullRequestsForbidden;
}

/** Without a dashboard to say how far it has read, so many days of closed pull requests are. */
const FIRST_LOOK_BACK_DAYS = 365;

async function readState({ forge, clone }: Destination): Promise<ForgeState> {
  const pulls = await forge.pulls();
  const dashboards = await forge.issues(DASHBOARD_LABEL, 'all');
  const issues = (await forge.issues(LABEL, 'open')).filter(({ body }) => readMarker(body, 'stale'));
  const [dashboard] = dashboards.sort(
    (a, b) => Number(Boolean(a.closedOn)) - Number(Boolean(b.closedOn)) || a.number - b.number,
  );
  const branches = await clone.branches(
    (name) => readMarker(pulls.find(({ branch }) => branch === name)?.body, 'stale')?.file,
  );
  return { open: [...pulls, ...issues], dashboard, branches };
}

async function readHistory({ forge }: Destination, state: ForgeState, today: string): Promise<ForgeState['history']> {
  const upTo = readUpTo(state.dashboard?.body);
  const since = dayOf(
    new Date(((secondsOf(upTo ?? today) ?? 0) - (upTo ? 1 : FIRST_LOOK_BACK_DAYS) * DAY_SECONDS) * 1000),
  );
  const closed = [...(await forge.pulls(since)), ...(await forge.issues(LABEL, 'closed', since))];
  const comments = new Map<number, Comment>();
  const untouchable = ({ branch, body }: Item) =>
    branch && (isTicked(body) || state.branches.get(branch)?.sealed === false);
  for (const item of state.open.filter(untouchable)) {
    const comment = (await forge.ownComments(item)).find(({ body }) => readMarker(body, 'comment'));
    if (comment) comments.set(item.number, comment);
  }
  return { closed, comments };
}

/**
 * Tonight's plan. The dashboard remembers what was closed, so a quiet night reads none of that; a night with anything
 * to write reads what was closed since, and plans again. Any failed lookup throws before something is written.
 */
export async function planAgainst(destination: Destination, night: Night): Promise<Action[]> {
  const state = await readState(destination);
  if (!(await plan(night, state)).length) return [];
  return plan(night, { ...state, history: await readHistory(destination, state, night.today) });
}

export async function carryOut(
  actions: Action[],
  { forge, clone, base }: Destination,
  log: (action: Action, number?: number) => void,
): Promise<Published> {
  const result: Published = { pulls: [] };
  const numbers = new Map<string, number>();
  const pushes = actions.filter((action) => action.type === 'push');
  /** A reviewer may have ticked the box since the plan was made, and that is never overwritten. */
  const isAsPlanned = async (item: Item) => isTicked(await forge.bodyNow(item)) === isTicked(item.body);
  let overtaken = false;

  async function open({ branch, key, title, body }: Extract<Action, { type: 'open' }>): Promise<number | undefined> {
    if (branch && result.refusal) return undefined;
    try {
      const number = await (branch
        ? forge.openPull(branch, base, { title, body })
        : forge.openIssue([LABEL], { title, body }));
      numbers.set(key, number);
      if (branch) result.pulls.push(number);
      return number;
    } catch (error) {
      if (!(error instanceof PullRequestsForbidden)) throw error;
      result.refusal = error;
      return undefined;
    }
  }

  async function writeDashboard({
    item,
    reopen,
    title,
    body: draft,
  }: Extract<Action, { type: 'dashboard' }>): Promise<boolean> {
    const body = withNumbers(draft, (key) =>
      numbers.has(key) ? `#${numbers.get(key)}` : 'no pull request could be opened',
    );
    result.dashboard = item?.number ?? (await forge.openIssue([LABEL, DASHBOARD_LABEL], { title, body }));
    if (item && !reopen && sameDashboard(item.body, body)) return false;
    if (item) await forge.edit(item, { title, body, state: reopen ? 'open' : undefined });
    return true;
  }

  for (const action of actions) {
    if (action.type === 'close' || action.type === 'rewrite') {
      // The rest of the plan took the old body for granted.
      overtaken = !(await isAsPlanned(action.item));
      if (overtaken) break;
      await forge.edit(action.item, {
        title: action.title,
        body: action.body,
        state: action.type === 'close' ? 'closed' : undefined,
      });
      if (action.type === 'rewrite' && action.item.branch) result.pulls.push(action.item.number);
    } else if (action === pushes[0]) await clone.push(pushes);
    else if (action.type === 'comment') await forge.comment(action.item, action.body, action.replaces);
    else if (action.type === 'dashboard' && !(await writeDashboard(action))) continue;
    const number = action.type === 'open' ? await open(action) : undefined;
    if (action.type !== 'open' || number) log(action, number);
  }
  if (overtaken) throw new UsageError('a box was ticked or unticked during this run; the next run takes that in');
  return result;
}
