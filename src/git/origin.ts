import { checkoutGit } from './checkout.ts';
import type { GitConfig } from './run.ts';

/** The forge that holds the notes. */
export interface OwnForge {
  /** As `https://github.com`. */
  server: string;
  /** Unknown for a self-hosted forge that the environment does not name. */
  api?: string;
  /** As `owner/name`. */
  repository?: string;
  token?: string;
}

/** The server and repository of a remote's URL, over HTTP or SSH. */
export function parseRemote(remote: string): { server: string; repository: string } | undefined {
  const text = remote.trim().replace(/^[\w.-]+@([^:/]+):\/?/, 'ssh://$1/');
  const url = /^(https?|ssh):\/\//.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  const match = url && /^(?<prefix>.*)\/(?<repository>[^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(url.pathname)?.groups;
  if (!url || !match?.repository) return undefined;
  const server = url.protocol === 'ssh:' ? `https://${url.hostname.replace(/^ssh\./, '')}` : url.origin + match.prefix;
  return { server, repository: match.repository };
}

export async function findOwnForge(cwd: string, env: NodeJS.ProcessEnv): Promise<OwnForge | undefined> {
  const named = env.GITHUB_SERVER_URL && env.GITHUB_REPOSITORY;
  const origin = named
    ? undefined
    : parseRemote((await checkoutGit(cwd, ['config', '--get', 'remote.origin.url'])) ?? '');
  const server = env.GITHUB_SERVER_URL?.replace(/\/$/, '') || origin?.server;
  if (!server) return undefined;
  return {
    server,
    api:
      env.GITHUB_API_URL?.replace(/\/$/, '') ||
      (server === 'https://github.com' ? 'https://api.github.com' : undefined),
    repository: env.GITHUB_REPOSITORY || origin?.repository,
    token: env.GITHUB_TOKEN?.trim() || undefined,
  };
}

/** Sends the token with requests to `url`, and to no other. */
export function authorization(url: string, token: string | undefined): GitConfig {
  if (!token) return {};
  return {
    [`http.${url}.extraHeader`]: `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
  };
}
