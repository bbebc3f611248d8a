import { isHttp } from '../words.ts';

type Lines = [number, number];
type Style = 'github' | 'gitlab' | 'gitea' | 'bitbucket';

/** What a forge's URL says. */
export interface ForgeUrl {
  /** Without `www.`, `.git` or a last slash. */
  repository: string;
  style: Style;
  page: 'repository' | 'file' | 'folder' | 'discussion' | 'other';
  /** The hash in a permalink. */
  commit?: string;
  /** The file or folder after that hash. */
  file?: string;
  /** A branch or tag and perhaps a path after it. Only the remote knows where the name ends. */
  refAndFile?: string;
  ranges: Lines[];
}

export const HASH = /^[0-9a-f]{7,40}$/i;
export const PUBLIC_FORGES: Record<string, Style> = {
  'github.com': 'github',
  'gitlab.com': 'gitlab',
  'codeberg.org': 'gitea',
  'bitbucket.org': 'bitbucket',
};
const FILE_PAGES = ['blob', 'blame', 'raw', 'src', 'annotate'];
const DISCUSSIONS = ['issues', 'pull', 'pulls', 'pull-requests', 'merge_requests', 'discussions', 'work_items'];
const PAGES = ['-', 'tree', 'commit', 'commits', 'releases', 'compare', 'wiki', ...FILE_PAGES, ...DISCUSSIONS];
const GITHUB_LINES = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/;

function rangesIn(fragment: string): Lines[] {
  const matches = fragment.startsWith('lines-')
    ? [...fragment.matchAll(/(\d+)(?::(\d+))?/g)]
    : [GITHUB_LINES.exec(fragment)];
  return matches.flatMap((match): Lines[] => (match ? [[Number(match[1]), Number(match[2] ?? match[1])]] : []));
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment; // a bare % in a file's name
  }
}

/** Nothing for anything but an http(s) URL that could name a repository. */
export function parseForgeUrl(text: string): ForgeUrl | undefined {
  const url = isHttp(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password) return undefined;
  const host = url.host.replace(/^www\./, '');
  const known = Object.hasOwn(PUBLIC_FORGES, host) ? PUBLIC_FORGES[host] : undefined;
  const segments = url.pathname.split('/').filter(Boolean);
  // Only GitLab's groups, and forges under a path of their own, put more than two names before the page.
  const dash = segments.indexOf('-', 2);
  const pageAt = segments.findIndex((segment, i) => i >= 2 && PAGES.includes(segment));
  const nested = dash > 0 && (known === 'gitlab' || PAGES.includes(segments[dash + 1] ?? '')) ? dash : pageAt;
  const names = segments.splice(0, known && known !== 'gitlab' ? 2 : nested < 0 ? segments.length : nested);
  const name = names.join('/').replace(/\.git$/i, '');
  if (names.length < (known ? 2 : 1) || !name.split('/').every((part) => /^(?!\.+$)[\w.~+-]+$/.test(part))) {
    return undefined;
  }

  let style = known ?? 'github';
  if (segments[0] === '-' && segments.shift()) style = 'gitlab';
  const page = segments.shift() ?? '';
  if (style !== 'bitbucket' && FILE_PAGES.includes(page) && page !== 'blob') {
    if (/^(commit|branch|tag)$/.test(segments[0] ?? '') && segments.shift()) style = 'gitea';
    else if (page === 'src' && !known) style = 'bitbucket';
  }
  const base = { repository: `${known ? `https://${host}` : url.origin}/${name}`, style, ranges: [] };
  if (!page) return { ...base, page: 'repository' };
  if (DISCUSSIONS.includes(page) && segments.length) return { ...base, page: 'discussion' };
  const [ref, ...rest] = segments.map(decoded);
  if (!ref || (page !== 'tree' && !FILE_PAGES.includes(page))) return { ...base, page: 'other' };
  const place = HASH.test(ref)
    ? { commit: ref, file: rest.join('/') || undefined }
    : { refAndFile: [ref, ...rest].join('/') };
  return {
    ...base,
    ...place,
    page: page === 'tree' || !rest.length ? 'folder' : 'file',
    ranges: rangesIn(url.hash.slice(1)),
  };
}

/** A file and its lines in the spelling of a source's `path`. */
export function pathOf(file: string, ranges: Lines[]): string {
  return ranges.length ? `${file}:${ranges.map(([a, b]) => (a === b ? a : `${a}-${b}`)).join(',')}` : file;
}

function fragmentFor(style: Style, ranges: Lines[]): string {
  const [between, prefix] = { github: ['-L', 'L'], gitea: ['-L', 'L'], gitlab: ['-', 'L'], bitbucket: [':', 'lines-'] }[
    style
  ];
  return `#${prefix}${ranges.map(([a, b]) => (a === b ? a : `${a}${between}${b}`)).join(',')}`;
}

/** Encodes all that could end a Markdown link or a YAML value. */
function encodedFile(file: string): string {
  const hex = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return file
    .split('/')
    .map((part) => encodeURIComponent(part.toWellFormed()).replace(/[!'()*]/g, hex))
    .join('/');
}

export function permalink({ repository, style }: ForgeUrl, commit: string, file: string, lines?: Lines): string {
  const page = { github: 'blob', gitlab: '-/blob', gitea: 'src/commit', bitbucket: 'src' }[style];
  return `${repository}/${page}/${commit}/${encodedFile(file)}${lines ? fragmentFor(style, [lines]) : ''}`;
}

export function commitUrl({ repository, style }: ForgeUrl, commit: string): string {
  return `${repository}/${{ github: 'commit', gitlab: '-/commit', gitea: 'commit', bitbucket: 'commits' }[style]}/${commit}`;
}

/** The permalink `text` at another place. What did not change keeps its spelling. */
export function movedPermalink(text: string, to: { commit: string; file: string; ranges: Lines[] }): string {
  const old = parseForgeUrl(text);
  const at = old?.commit ? text.indexOf(`/${old.commit}/`, text.search(/\/(blob|blame|raw|src|annotate)\//)) + 1 : 0;
  if (!old?.commit || !at) return text;
  const [, file = '', query = '', fragment = ''] =
    /^\/([^?#]*)([^#]*)(.*)$/s.exec(text.slice(at + old.commit.length)) ?? [];
  const sameLines = !old.ranges.length || !to.ranges.length || String(old.ranges) === String(to.ranges);
  return [
    `${text.slice(0, at)}${to.commit.slice(0, old.commit.length)}/`,
    to.file === old.file ? file : encodedFile(to.file),
    query,
    sameLines ? fragment : movedFragment(fragment, old, to.ranges),
  ].join('');
}

function movedFragment(fragment: string, old: ForgeUrl, ranges: Lines[]): string {
  const count = (list: Lines[]) => String(list.map(([a, b]) => b - a));
  if (count(old.ranges) !== count(ranges))
    return fragmentFor(fragment.startsWith('#lines-') ? 'bitbucket' : old.style, ranges);
  // Lines that only shifted keep their columns and their spelling.
  const shifted = new Map(old.ranges.flat().map((line, i) => [String(line), String(ranges.flat()[i])]));
  return fragment.replace(/(?<![C\d])\d+/g, (line) => shifted.get(line) ?? line);
}
