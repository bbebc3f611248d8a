// A source's evidence as Markdown, for reports and for the bot's bodies alike.
import { unique } from '../collections.ts';
import { blocks, bullets, code, counted, fence, link, plain } from '../markdown.ts';
import { commitUrl, parseForgeUrl } from '../notes/url.ts';
import { differs, type NoteReport, type SourceReport } from '../verify/report.ts';
import { citedPath, newPath, repositoryName, short, versionLinks } from './describe.ts';

/** How much is shown. A text that is too long is rendered again at the next level. */
export interface Detail {
  diffLines: number;
  commits: number;
  /** Of any other list. */
  items: number;
}

const ALL = Number.POSITIVE_INFINITY;
export const FULL: Detail = { diffLines: ALL, commits: 10, items: ALL };
const LEVELS: Detail[] = [
  FULL,
  { diffLines: 200, commits: 10, items: ALL },
  { diffLines: 40, commits: 3, items: 200 },
  { diffLines: 0, commits: 3, items: 50 },
  { diffLines: 0, commits: 0, items: 10 },
  { diffLines: 0, commits: 0, items: 1 },
  { diffLines: 0, commits: 0, items: 0 },
];

/** The most detailed rendering that has at most `most` characters. */
export function fitted(most: number, render: (detail: Detail) => string, from = 0): string {
  const text = render(LEVELS[from] ?? FULL);
  return text.length <= most || from === LEVELS.length - 1 ? text : fitted(most, render, from + 1);
}

/** For a place that others can read: private code is linked, not quoted. */
export function withoutPrivateCode(note: NoteReport): NoteReport {
  const sources = note.sources.map((source) => {
    if (!source.private) return source;
    const targets = source.targets.map(({ diff: _, ...target }) => target);
    const commits = source.commits.map((commit) => ({ ...commit, subject: '' }));
    return { ...source, targets, commits, nearby: source.nearby.map(() => ({ symbol: '(private)', diff: '' })) };
  });
  return { ...note, sources };
}

function diffBlock(diff: string, { diffLines }: Detail): string {
  const lines = diff.split('\n');
  if (!diff) return '_The code is private; follow the links._';
  if (lines.length <= diffLines) return fence(diff, 'diff');
  return blocks(
    diffLines > 0 && fence(lines.slice(0, diffLines).join('\n'), 'diff'),
    `_${counted(lines.length - diffLines, 'line')} of this diff did not fit; follow the links._`,
  );
}

/** As "`gate.py:12-17` in acme/widget". */
export function sourceName(source: SourceReport): string {
  const path = citedPath(source);
  return path ? `${code(path, 200)} in ${plain(repositoryName(source), 100)}` : code(source.url, 200);
}

function linksLine(source: SourceReport, targets = source.targets): string {
  const links = targets.slice(0, 5).map((target) => {
    const { pinned, latest } = versionLinks(source, target);
    return [
      pinned && link(`as cited, at ${short(source.pin)}`, pinned),
      latest && link(`now, at ${short(source.latest)}`, latest),
    ]
      .filter(Boolean)
      .join(' → ');
  });
  return links.join(' · ');
}

export function sourceLine(source: SourceReport): string {
  const now = newPath(source);
  return `${sourceName(source)}: ${source.verdict}${now ? `, now ${code(now, 200)}` : ''}${source.reason ? ` (${plain(source.reason)})` : ''}`;
}

/** The sentences of a note that quote code which is no longer there. */
export function suspectSentences({ sources }: NoteReport, { items }: Detail): string | undefined {
  const stale = sources.filter(differs);
  const quotes = unique(stale.flatMap(({ lostQuotes }) => lostQuotes)).slice(0, Math.min(items, 20));
  const sentences = unique(stale.flatMap(({ lostSentences = [] }) => lostSentences)).slice(0, Math.min(items, 10));
  if (!quotes.length) return undefined;
  return blocks(
    `The code no longer has ${quotes.map((quote) => code(quote)).join(', ')}. The note says:`,
    sentences.map((sentence) => `> ${plain(sentence)}`),
  );
}

export function nearbyBlocks(source: SourceReport, detail: Detail): string[] {
  return source.nearby
    .slice(0, detail.items)
    .flatMap(({ symbol, diff }) => [
      `${code(symbol, 200)} changed, near ${sourceName(source)}. ${linksLine(source)}`,
      diffBlock(diff, detail),
    ]);
}

export function changeBlocks(source: SourceReport, detail: Detail): string {
  const url = parseForgeUrl(source.url);
  const now = newPath(source);
  const commits = source.commits.slice(0, detail.commits).map(({ sha, subject, date }) => {
    const hash = url ? link(code(short(sha)), commitUrl(url, sha)) : code(short(sha));
    return `${hash} ${date}${subject && ` ${code(subject, 150)}`}`;
  });
  return blocks(
    `**${sourceName(source)}** ${source.verdict === 'gone' ? 'is gone' : 'changed'}${now ? `, and is now ${code(now, 200)}` : ''}.${source.reason ? ` Note: ${plain(source.reason)}.` : ''}`,
    source.targets
      .filter(differs)
      .slice(0, detail.items)
      .flatMap((target) => [linksLine(source, [target]), diffBlock(target.diff ?? '', detail)]),
    commits.length > 0 && ['Changed by:', bullets(commits)].join('\n\n'),
  );
}
