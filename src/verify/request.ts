// What a citation asks for, decided before anything is fetched.
import { LIMITS } from '../limits.ts';
import { HASH, parseForgeUrl, pathOf } from '../notes/url.ts';
import type { Refs } from '../upstream/remote.ts';
import { type Citation, type Finding, uncompared } from './report.ts';

export interface Request {
  repository: string;
  /** Lower case, and perhaps short. */
  hash: string;
  /** Missing if it is in `refAndFile`. */
  path?: string;
  refAndFile?: string;
  ranges: [number, number][];
  frozen: boolean;
  /** Words of the title that could be a tag. */
  tagWords: string[];
  date?: string;
  quotes: string[];
}

/** A request whose branch or tag the remote has settled. */
export interface Aim {
  path: string;
  /** What "latest" is: `HEAD`, or a branch in full. */
  ref: string;
  /** In full, where a tag gave it. */
  hash: string;
  frozen: boolean;
}

function tagWordsOf(title = ''): string[] {
  const words = title.split(/[\s,;:()[\]`"']+/).map((word) => word.replace(/\.$/, ''));
  return words.filter((word, i) => /\d\.\d|^v\d|[-_/]v?\d/.test(word) || /^(tag|release)$/i.test(words[i - 1] ?? ''));
}

export function requestOf({
  url,
  commit,
  path,
  date,
  title,
  frozen = false,
  quotes = [],
}: Citation): Request | Finding {
  if (Math.max(url.length, path?.length ?? 0) > LIMITS.citationCharacters) {
    return uncompared('broken', `its url or path is over the limit of ${LIMITS.citationCharacters} characters`);
  }
  const parsed = parseForgeUrl(url.trim());
  const hash = commit?.trim() || parsed?.commit;
  const cited = path?.trim() ? path : parsed?.file && pathOf(parsed.file, parsed.ranges);
  if (!hash) return uncompared('unpinned', 'it names no commit');
  if (!cited && !parsed?.refAndFile?.includes('/')) return uncompared('unpinned', 'it names no path');
  if (!parsed)
    return uncompared('broken', 'the url must be that of a repository, starting with https:// and without a password');
  if (!HASH.test(hash)) return uncompared('broken', 'the commit must be 7 to 40 hex digits');
  const { repository, refAndFile, ranges } = parsed;
  const ofThePast = frozen || (parsed.page === 'folder' && parsed.commit !== undefined);
  return {
    repository,
    hash: hash.toLowerCase(),
    path: cited,
    refAndFile,
    ranges,
    frozen: ofThePast,
    tagWords: ofThePast ? [] : tagWordsOf(title),
    date,
    quotes,
  };
}

export function isFinding(value: object): value is Finding {
  return 'verdict' in value;
}

/** The kinds of ref that the remote has to list for these requests. */
export function refKinds(requests: Request[]): ('heads' | 'tags')[] {
  if (requests.some(({ refAndFile }) => refAndFile)) return ['heads', 'tags'];
  return requests.some(({ tagWords }) => tagWords.length) ? ['tags'] : [];
}

export function aimOf(
  { hash, path, refAndFile, ranges, frozen, tagWords }: Request,
  { branches, tags }: Refs,
): Aim | Finding {
  const segments = refAndFile?.split('/') ?? [];
  const name = segments
    .map((_, i) => segments.slice(0, i + 1).join('/'))
    .findLast((ref) => branches.has(ref) || tags.has(ref) || ref === 'HEAD');
  if (refAndFile && !name) return uncompared('broken', `the repository has no branch or tag "${refAndFile}"`);
  const file = name && refAndFile?.slice(name.length + 1);
  const cited = path ?? (file && pathOf(file, ranges));
  if (!cited) return uncompared('unpinned', 'it names no path');
  const branch = name && branches.has(name) ? name : undefined;
  const isTag = name !== undefined && !branch && tags.has(name);
  // "mcp 2.3.0" names the tag v2.3.0.
  const tagged = [...(isTag ? [name] : []), ...tagWords.flatMap((word) => [word, `v${word}`])]
    .map((tag) => tags.get(tag))
    .find((commit) => commit?.startsWith(hash));
  return {
    path: cited,
    ref: branch ? `refs/heads/${branch}` : 'HEAD',
    hash: tagged ?? hash,
    frozen: frozen || isTag || tagged !== undefined,
  };
}
