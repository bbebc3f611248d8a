// Commands that use the network: their settings, their retries, and what their failures mean.

import pRetry from 'p-retry';
import { isHttp } from '../words.ts';
import type { BareRepository } from './bare.ts';
import { type GitConfig, GitFailure, type GitOptions, SILENCE } from './run.ts';

export interface Link {
  /** A URL or a local folder. */
  url: string;
  config: GitConfig;
  timeoutSeconds: number;
}

/** Git exits 128 whatever went wrong, so its words decide. The first that fits counts. */
const FAILURES = {
  redirect: /returned error: 30[12378]/,
  'no-repository':
    /could not read Username|Authentication failed|returned error: (40[14]|410|451)|repository '.*' not found|does not appear to be a git repository|couldn't find remote ref HEAD/,
  'no-object': /not our ref|unadvertised object/,
  'no-commit-since': /error processing shallow info: 4|no commits selected/,
  local: /No space left|unable to (create|write)|Read-only file|Permission denied|corrupt|bad object|bad shallow/i,
  outage: new RegExp(
    `${SILENCE}|unable to access|RPC failed|early EOF|disconnect|hung up|expected |remote error|bad line length|not valid: is this a git|couldn't find remote ref|did not send all|dumb http|invalid server response`,
  ),
};

export type FailureKind = keyof typeof FAILURES;

export function failureKind(error: unknown): FailureKind {
  const kinds = Object.keys(FAILURES) as FailureKind[];
  return (error instanceof GitFailure && kinds.find((kind) => FAILURES[kind].test(error.stderr))) || 'local';
}

// Without these a local repository ignores --filter, and refuses objects that no ref names.
const LOCAL_UPLOAD_PACK =
  'git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true -c safe.directory="*" upload-pack';

/** Runs one attempt against the remote `origin`, which exists only for this command: no other can fetch lazily. */
export function overLink(
  repository: BareRepository,
  link: Link,
  args: string[],
  options: GitOptions = {},
): Promise<string> {
  const config = {
    ...link.config,
    'remote.origin.url': link.url,
    ...(isHttp(link.url) ? {} : { 'remote.origin.uploadpack': LOCAL_UPLOAD_PACK }),
    'protocol.version': '2',
    'http.followRedirects': 'false',
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': `${link.timeoutSeconds}`,
    ...options.config,
  };
  // Git's own timer misses a connection that never opens, and lags by seconds.
  return repository.git(args, { silenceSeconds: link.timeoutSeconds, ...options, config });
}

/** Three tries in all, for an outage only. */
export function withRetries<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return pRetry(attempt, {
    retries: 2,
    minTimeout: 400,
    factor: 3,
    signal,
    shouldRetry: ({ error }) => failureKind(error) === 'outage',
  });
}

/** Tells git that missing blobs are no damage. */
export const PROMISOR = { 'remote.origin.promisor': 'true', 'remote.origin.partialclonefilter': 'blob:none' };

/** Fetches commits and trees, or the objects named, and no blob besides. */
export function partialFetch(
  wants: string[],
  args: string[],
  { filter = 'blob:none', negotiate = true } = {},
): [string[], GitOptions] {
  const quiet = ['--no-tags', '--no-auto-maintenance', '--no-recurse-submodules', '--no-show-forced-updates'];
  const config = {
    ...PROMISOR,
    'remote.origin.partialclonefilter': filter,
    // Any commit that we offer makes the server assume that we have its blobs too.
    ...(negotiate ? {} : { 'fetch.negotiationAlgorithm': 'noop' }),
  };
  return [
    ['fetch', '--verbose', '--progress', ...quiet, `--filter=${filter}`, ...args, '--stdin', 'origin'],
    { input: `${wants.join('\n')}\n`, config },
  ];
}
