import { messageOf } from '../errors.ts';
import { type Remote, Unreachable } from './remote.ts';

/**
 * The full hash of a commit that no branch or tag holds, such as one that a squash merge left behind.
 * Only GitHub and the notes' own forge are asked, and never in place of a mirror.
 */
export async function expandThroughApi({ repository, access, link, signal }: Remote, hash: string): Promise<string[]> {
  if (access.mirrorOf(repository)) return [];
  const own = await access.ownForgeOf(repository);
  const api = own?.api ?? (repository.startsWith('https://github.com/') ? 'https://api.github.com' : undefined);
  if (!api) return [];
  const name = link.url
    .replace(/\.git$/, '')
    .split('/')
    .slice(-2)
    .join('/');
  try {
    const response = await fetch(
      `${api}/repos/${name}/${api.endsWith('/api/v1') ? 'git/commits' : 'commits'}/${hash}`,
      {
        headers: { accept: 'application/vnd.github.sha', ...(own?.token && { authorization: `token ${own.token}` }) },
        redirect: 'error',
        signal: AbortSignal.any([AbortSignal.timeout(link.timeoutSeconds * 1000), ...(signal ? [signal] : [])]),
      },
    );
    const answer = await response.text();
    if (response.status === 404 || response.status === 422) return [];
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    // GitHub answers with the hash alone, and Gitea with JSON that holds it.
    return answer.match(new RegExp(`\\b${hash}[0-9a-f]{${40 - hash.length}}\\b`))?.slice(0, 1) ?? [];
  } catch (error) {
    throw new Unreachable(`could not ask the forge about commit ${hash}: ${messageOf(error)}`);
  }
}
