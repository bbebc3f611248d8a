// Plain Markdown as a note: each permalink in it is a source.
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmAutolinkLiteralFromMarkdown } from 'mdast-util-gfm-autolink-literal';
import { gfmAutolinkLiteral } from 'micromark-extension-gfm-autolink-literal';
import type { Repin } from './note.ts';
import { applySplices, lineFinder, type Splice } from './splice.ts';
import { movedPermalink, PUBLIC_FORGES, parseForgeUrl } from './url.ts';

interface Stretch {
  start: number;
  end: number;
}

interface Link extends Stretch {
  url: string;
  line: number;
  frozen: boolean;
  /** The text of the link, and of each reference to it. */
  labels: Stretch[];
}

const HISTORY_MARK = /^<!--\s*reverify:?\s*(frozen|history)\b/i;
const HTML_PIECE =
  /<!--[\s\S]*?(?:-->|$)|<(pre|code)\b[\s\S]*?(?:<\/\1>|$)|<a\s[^<>]*?href=["']?(?<url>[^"'\s>]+)[^<>]*>(?<label>[^<]*)/dgi;

function isCitation(url: string): boolean {
  const parsed = parseForgeUrl(url);
  if (parsed?.page !== 'file') return false;
  // `/src/…` and `/raw/…` are common on any site, so elsewhere only a hash or `blob` makes them a forge's.
  return (
    Boolean(parsed.commit) || Object.hasOwn(PUBLIC_FORGES, new URL(parsed.repository).host) || url.includes('/blob/')
  );
}

function* nodesIn(root: Nodes): Generator<Nodes> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    if ('children' in node) for (const child of node.children.toReversed()) pending.push(child);
  }
}

export function findLinks(original: string): Link[] {
  if (!/\/(blob|blame|raw|src|annotate)\//.test(original)) return [];
  // The parser's offsets leave out a byte order mark.
  const skipped = original.startsWith('\uFEFF') ? 1 : 0;
  // Its last pass adds links that have no position, and that a forge does not show either.
  const { transforms: _, ...literals } = gfmAutolinkLiteralFromMarkdown();
  const root = fromMarkdown(original, { extensions: [gfmAutolinkLiteral()], mdastExtensions: [literals] });
  const stretch = (first?: Nodes, last = first): Stretch => ({
    start: skipped + (first?.position?.start.offset ?? 0),
    end: skipped + (last?.position?.end.offset ?? 0),
  });
  const lineOf = lineFinder(original);
  const links: Link[] = [];
  const marks: Stretch[] = [];
  const references = new Map<string, Stretch[]>();
  const labelsOf = (id: string) => references.getOrInsertComputed(id, () => []);
  const add = (url: string, start: number, end: number, labels: Stretch[]) => {
    if (isCitation(url)) links.push({ url, start, end, labels, line: lineOf(start), frozen: false });
  };

  for (const node of nodesIn(root)) {
    const { start, end } = stretch(node);
    if (node.type === 'linkReference' && node.referenceType === 'full' && node.children.length) {
      // In the other kinds of reference the text is also the key, so it cannot change.
      labelsOf(node.identifier).push(stretch(node.children[0], node.children.at(-1)));
    } else if (node.type === 'link' || node.type === 'definition') {
      const written = original.slice(start, end);
      const label = node.type === 'link' && written.startsWith('[') ? node.children : [];
      const labels = label.length ? [stretch(label[0], label.at(-1))] : [];
      const from = node.type === 'definition' ? written.indexOf(']:') : (labels[0]?.end ?? start) - start;
      const at = start + from + written.slice(from).search(/https?:\/\//i);
      // Backslashes and entities make the written URL longer than the one that it means.
      const spelled = /^(?:\\.|[^\s<>()]|\([^\s()]*\))+/.exec(original.slice(at, end))?.[0] ?? '';
      const { length } = original.startsWith(node.url, at) ? node.url : spelled;
      if (at >= start + from) add(node.url, at, at + length, node.type === 'link' ? labels : labelsOf(node.identifier));
    } else if (node.type === 'html') {
      for (const piece of original.slice(start, end).matchAll(HTML_PIECE)) {
        const at = start + piece.index;
        if (HISTORY_MARK.test(piece[0])) marks.push({ start: at, end: at + piece[0].length });
        const { url, label } = piece.indices?.groups ?? {};
        if (!url || !label) continue;
        add(piece.groups?.url ?? '', start + url[0], start + url[1], [
          { start: start + label[0], end: start + label[1] },
        ]);
      }
    }
  }

  // A mark belongs to the link before it on its line; failing that, to the next one on that line or the one below.
  for (const mark of marks) {
    const marked =
      links.findLast((link) => link.start < mark.start && link.line === lineOf(mark.start)) ??
      links.find((link) => link.start > mark.start && link.line <= lineOf(mark.end) + 1);
    if (marked) marked.frozen = true;
  }
  return links;
}

/** Link text that repeats the URL, its hash or its lines follows them. */
function movedLabel(label: string, url: string, to: Repin): string {
  const old = parseForgeUrl(url);
  if (label.includes(url)) return label.replace(url, () => movedPermalink(url, to));
  const hash = old?.commit?.toLowerCase() ?? '';
  const rehashed = label.replace(/\b[0-9a-f]{7,40}\b/gi, (word) =>
    hash.startsWith(word.toLowerCase()) ? to.commit.slice(0, word.length) : word,
  );
  const [[first, last] = [], [newFirst, newLast] = []] = [old?.ranges[0], to.ranges[0]];
  if (!first || !newFirst) return rehashed;
  // One number alone could be anything, so it needs a word or mark that makes it a line.
  const lines =
    first === last
      ? new RegExp(`(?<=\\bL|\\w:|\\b[Ll]ine )${first}(?![\\w–-]|\\.\\d)`, 'g')
      : new RegExp(`(?<![\\d.-])${first}(\\s?(?:[-–—:]|\\.\\.|to)\\s?L?)${last}(?![\\w-]|\\.\\d)`, 'g');
  return rehashed.replace(lines, (_, dash: unknown) =>
    newFirst === newLast ? `${newFirst}` : `${newFirst}${typeof dash === 'string' ? dash : '-'}${newLast}`,
  );
}

export function editLinks(text: string, repins: Map<number, Repin>): string {
  const splices = findLinks(text).flatMap(({ url, start, end, labels }, i): Splice[] => {
    const repin = repins.get(i);
    if (!repin) return [];
    return [
      { start, end, text: movedPermalink(url, repin) },
      ...labels.map((label) => ({ ...label, text: movedLabel(text.slice(label.start, label.end), url, repin) })),
    ];
  });
  return applySplices(text, splices);
}
