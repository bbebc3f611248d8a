// What each selector of a path stands for at the pin.
import { type Part, type Piece, parseRange } from '../notes/path.ts';
import { type Document, type Excerpt, hull, lengthOf, type Span } from './document.ts';
import { headingsNamed, holdsWord, nameParts, resolveAtPin } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';

export type Target = { part: Part; selector?: Piece; document: Document } & (
  | { kind: 'file'; reason?: string }
  | { kind: 'range'; span: Span; written: Span }
  | { kind: 'symbol'; name: string; definitions: Definition[] }
);

/** The most commas that a heading is looked for across. */
const COMMAS_IN_A_HEADING = 8;

/** Joins the pieces between commas wherever that makes a heading. */
function joinHeadings(path: string, selectors: Piece[], document: Document): Piece[] {
  const joined: Piece[] = [];
  for (let at = 0; at < selectors.length;) {
    const start = selectors[at]?.start ?? 0;
    const runs = selectors
      .slice(at, at + COMMAS_IN_A_HEADING + 1)
      .map(({ end }) => ({ start, end, text: path.slice(start, end) }));
    const longest = Math.max(
      0,
      runs.findLastIndex(({ text }) => headingsNamed(document, text).length),
    );
    joined.push(...runs.slice(longest, longest + 1));
    at += longest + 1;
  }
  return joined;
}

function rangeTarget(written: Span, { file, lines }: Document): { span: Span; written: Span } | string {
  const [first, last] = written;
  if (last < first) return `the range ${first}-${last} runs backwards`;
  if (first < 1) return 'lines are counted from 1';
  if (first > lines.length) return `${file} has ${lines.length} lines at the pin, and the range starts at ${first}`;
  return { span: [first, Math.min(last, lines.length)], written };
}

/** The targets of one file of a path, or what is wrong with the citation. */
export function resolveTargets(path: string, part: Part, document: Document): Target[] | string {
  if (!part.selectors.length) return [{ kind: 'file', part, document }];
  const prose = document.syntax?.hasHeadings;
  const targets: Target[] = [];
  for (const selector of prose ? joinHeadings(path, part.selectors, document) : part.selectors) {
    const [name, base] = [selector.text, { part, selector, document }];
    const lines = prose && headingsNamed(document, name).length ? undefined : parseRange(name);
    if (lines) {
      const range = rangeTarget(lines, document);
      if (typeof range === 'string') return range;
      targets.push({ ...base, kind: 'range', ...range });
      continue;
    }
    const definitions = resolveAtPin(document, name);
    if (definitions === 'ambiguous')
      return `${part.file} has no ${name} at the pin, and several things have its last name`;
    const word = prose ? name : (nameParts(name).at(-1) ?? name);
    if (definitions.length) targets.push({ ...base, kind: 'symbol', name, definitions });
    else if (/^\d+\W*$|^-/.test(name) || !holdsWord(document, word)) return `${part.file} has no "${name}" at the pin`;
    else
      targets.push({
        ...base,
        kind: 'file',
        reason: `no parser could place "${name}", so it stands for all of ${part.file}`,
      });
  }
  return targets;
}

export function excerptsOf(target: Target): Excerpt[] {
  if (target.kind === 'symbol') return target.definitions.map(({ span }) => target.document.at(span));
  return [target.kind === 'range' ? target.document.at(target.span) : target.document.whole];
}

/** The part of a target that it is searched by. */
export function largestExcerpt(target: Target): Excerpt {
  return excerptsOf(target).reduce((a, b) => (lengthOf(b.span) > lengthOf(a.span) ? b : a));
}

export function pinnedLines(target: Target): Span | undefined {
  return target.kind === 'file' ? undefined : hull(excerptsOf(target).map(({ span }) => span));
}
