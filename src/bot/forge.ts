// The one module that calls the forge's API. Gitea ignores most filters, so each is applied here again.

import { Octokit, RequestError } from 'octokit';
import { dayOf } from '../dates.ts';
import { messageOf, UsageError } from '../errors.ts';
import { BRANCH_PREFIX, type Comment, type Item } from './model.ts';

export const LABEL = 'reverify';
export const DASHBOARD_LABEL = 'reverify-dashboard';

export class PullRequestsForbidden extends UsageError {
  constructor() {
    super(
      'GitHub Actions may not create pull requests in this repository, so the findings are only on the dashboard. ' +
        'Switch on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General.',
    );
  }
}

export interface ForgeOptions {
  api: string;
  repository: string;
  token?: string;
  timeoutSeconds: number;
  log: (message: string) => void;
  signal?: AbortSignal;
  /** Shortens every wait between requests, for tests. */
  hurried?: boolean;
}

interface Listed {
  number: number;
  title: string;
  body?: string | null;
  user: { login: string } | null;
  state: string;
  closed_at: string | null;
}

function itemOf({ number, title, body, user, state, closed_at: closedAt }: Listed): Item {
  const closedOn = state === 'closed' ? dayOf(new Date(closedAt ?? 0)) : undefined;
  return { number, title, body: body ?? '', author: user?.login ?? '', closedOn };
}

/** A POST that failed may have gone through, so it is never sent again. A rate limit's refusal is the exception. */
const ONCE = { request: { retries: 0 } };
const PAGE = { per_page: 100 };

export class Forge {
  private readonly octokit: Octokit;
  private readonly where: { owner: string; repo: string };
  private readonly isGitea: boolean;
  private labelIds?: Promise<Map<string, number>>;

  constructor(private readonly options: ForgeOptions) {
    const { api, repository, token, timeoutSeconds, log, signal, hurried } = options;
    const [owner = '', repo = ''] = repository.split('/');
    this.where = { owner, repo };
    this.isGitea = api.endsWith('/api/v1');
    const obey = (seconds: number, _request: unknown, _octokit: unknown, retries: number) => {
      log(`The forge's rate limit was reached; it asks to wait ${seconds} s.`);
      return retries < 3;
    };
    const timed: typeof fetch = (url, init) =>
      fetch(url, {
        ...init,
        signal: AbortSignal.any([AbortSignal.timeout(timeoutSeconds * 1000), ...(signal ? [signal] : [])]),
      });
    const unpaced = { key: () => ({ schedule: async () => {} }) };
    const pace = hurried ? { write: unpaced, notifications: unpaced, retryAfterBaseValue: 1 } : {};
    this.octokit = new Octokit({
      baseUrl: api,
      auth: token,
      userAgent: 'reverify',
      request: { fetch: timed },
      log: { debug() {}, info() {}, warn: log, error() {} },
      retry: { retries: 2, retryAfterBaseValue: hurried ? 1 : 1000 },
      throttle: { enabled: !this.isGitea, onRateLimit: obey, onSecondaryRateLimit: obey, ...(pace as object) },
    });
  }

  /** Runs calls to the forge, and turns their failures into words for the user. */
  async guarded<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.options.signal?.throwIfAborted();
      if (!(error instanceof Error && 'request' in error)) throw error;
      const { status, request } = error as RequestError;
      const hint = [401, 403, 404].includes(status)
        ? ' The token needs write access to contents, pull requests and issues.'
        : '';
      throw new UsageError(
        `the forge answered ${request.method} ${request.url.split('?')[0]} with ${status}: ${messageOf(error)}.${hint}`,
      );
    }
  }

  async repository(): Promise<{ base: string; isPrivate: boolean }> {
    const { data } = await this.octokit.rest.repos.get(this.where);
    return { base: data.default_branch, isPrivate: data.private };
  }

  private get page(): typeof PAGE {
    return { ...PAGE, ...(this.isGitea && { limit: 50 }) };
  }

  /** Pull requests from our branches in this repository: the open ones, or those closed since a day. */
  async pulls(closedSince?: string): Promise<Item[]> {
    const newestFirst = { sort: (this.isGitea ? 'recentupdate' : 'updated') as 'updated', direction: 'desc' } as const;
    const query = closedSince ? ({ state: 'closed', ...newestFirst } as const) : ({ state: 'open' } as const);
    const pulls = await this.octokit.paginate(
      this.octokit.rest.pulls.list,
      { ...this.where, ...this.page, ...query },
      ({ data }, done) => {
        if (closedSince && (data.at(-1)?.updated_at ?? '') < closedSince) done();
        return data;
      },
    );
    return pulls.flatMap((pull) => {
      // Once a branch is deleted, Gitea keeps its name only in the label.
      const branch = pull.head.ref.startsWith('refs/pull/') ? pull.head.label : pull.head.ref;
      const item = { ...itemOf(pull), branch, head: pull.head.sha, merged: Boolean(pull.merged_at) };
      const ours = pull.head.repo?.id === pull.base.repo.id && branch.startsWith(BRANCH_PREFIX);
      return ours && (item.closedOn ?? '') >= (closedSince ?? '') ? [item] : [];
    });
  }

  private labels(): Promise<Map<string, number>> {
    this.labelIds ??= this.octokit
      .paginate(this.octokit.rest.issues.listLabelsForRepo, { ...this.where, ...this.page })
      .then((labels) => new Map(labels.map(({ name, id }) => [name, Number(id)])));
    return this.labelIds;
  }

  /** Issues with a label of ours, which a stranger cannot give. */
  async issues(label: string, state: 'open' | 'closed' | 'all', closedSince?: string): Promise<Item[]> {
    // On Gitea a label that does not exist matches everything.
    if (this.isGitea && !(await this.labels()).has(label)) return [];
    const query = {
      labels: label,
      state,
      ...(closedSince && { since: `${closedSince}T00:00:00Z` }),
      ...(this.isGitea && { type: 'issues' }),
    };
    const issues = await this.octokit.paginate(this.octokit.rest.issues.listForRepo, {
      ...this.where,
      ...this.page,
      ...query,
    });
    return issues
      .filter(
        (issue) =>
          !issue.pull_request && issue.labels.some((own) => (typeof own === 'string' ? own : own.name) === label),
      )
      .map(itemOf)
      .filter(({ closedOn = '' }) => closedOn >= (closedSince ?? ''));
  }

  /** The comments by whoever opened it, which is the bot: its token cannot ask who it is. */
  async ownComments({ number, author }: Item): Promise<Comment[]> {
    const comments = await this.octokit.paginate(this.octokit.rest.issues.listComments, {
      ...this.where,
      ...this.page,
      issue_number: number,
    });
    return comments.filter(({ user }) => user?.login === author).map(({ id, body = '' }) => ({ id: Number(id), body }));
  }

  async bodyNow({ number }: Item): Promise<string> {
    return (await this.octokit.rest.issues.get({ ...this.where, issue_number: number })).data.body ?? '';
  }

  async openPull(head: string, base: string, text: { title: string; body: string }): Promise<number> {
    try {
      return (await this.octokit.rest.pulls.create({ ...this.where, head, base, ...text, ...ONCE })).data.number;
    } catch (error) {
      const forbidden =
        error instanceof RequestError && error.status === 403 && /not permitted to create/.test(error.message);
      throw forbidden ? new PullRequestsForbidden() : error;
    }
  }

  async openIssue(names: string[], text: { title: string; body: string }): Promise<number> {
    const ids = await this.labels();
    for (const name of names.filter((label) => !ids.has(label))) {
      const label = { name, color: '1d76db', description: 'Kept by reverify, which finds its issues by this label' };
      const { data } = await this.octokit.rest.issues.createLabel({ ...this.where, ...label, ...ONCE });
      ids.set(name, Number(data.id));
    }
    const labels = (this.isGitea ? names.map((name) => ids.get(name)) : names) as string[];
    const { data } = await this.octokit.rest.issues.create({ ...this.where, ...text, labels, ...ONCE });
    if (data.labels.length) return data.number;
    // Without its label it would not be found again, and another would be opened every night.
    await this.edit(itemOf(data), { ...text, state: 'closed' });
    throw new UsageError('the token may not label issues; give it write access to this repository');
  }

  async edit(
    { number, branch }: Item,
    change: { title: string; body: string; state?: 'open' | 'closed' },
  ): Promise<void> {
    if (branch) await this.octokit.rest.pulls.update({ ...this.where, pull_number: number, ...change });
    else await this.octokit.rest.issues.update({ ...this.where, issue_number: number, ...change });
  }

  async comment({ number }: Item, body: string, replaces?: number): Promise<void> {
    if (replaces) await this.octokit.rest.issues.updateComment({ ...this.where, comment_id: replaces, body });
    else await this.octokit.rest.issues.createComment({ ...this.where, issue_number: number, body, ...ONCE });
  }
}

/** The API of a self-hosted forge that the environment does not name: Gitea's if it answers, else GitHub Enterprise's. */
export async function findApi(server: string, timeoutSeconds: number): Promise<string> {
  const response = await fetch(`${server}/api/v1/version`, {
    redirect: 'manual',
    signal: AbortSignal.timeout(timeoutSeconds * 1000),
  }).catch((error: unknown) => {
    throw new UsageError(`cannot reach ${server}: ${messageOf(error)}`);
  });
  // A Gitea that wants a sign-in for everything still answers in JSON.
  const isGitea = response.status !== 404 && /"version"|signed in/i.test(await response.text());
  return `${server}/api/${isGitea ? 'v1' : 'v3'}`;
}
