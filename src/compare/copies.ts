// Finding the places where cited code stands as it was, or as a formatter left it.
import { ranked } from '../collections.ts';
import {
  contains,
  type Document,
  type Excerpt,
  lengthOf,
  lettersByLine,
  lettersOf,
  linesOf,
  type Span,
  textOf,
  withoutBlankEnds,
} from './document.ts';
import { isSwitchedOff } from './syntax/conditions.ts';
import { delimitedStateAt } from './syntax/enclosures.ts';
import type { Token } from './syntax/tokens.ts';

export type Sameness = 'exact' | 'reformatted';

export interface Copy extends Excerpt {
  match: Sameness;
}

/** Letters that a stretch needs before finding it elsewhere is more than chance. */
const DISTINCTIVE_LETTERS = 45;
const MOST_REFORMAT_TRIES = 12;
const CONTEXT_LINES = 8;
const CONTEXT_LETTERS = 160;

export function isDistinctive(excerpt: Excerpt): boolean {
  return lettersOf(textOf(excerpt)).length >= DISTINCTIVE_LETTERS;
}

/** Every place that has the same lines, or the same keys, found in linear time (Knuth, Morris and Pratt). */
export function exactSpans({ document, span }: Excerpt, within: Document, by: 'lines' | 'keys' = 'lines'): Span[] {
  const [wanted, lines] = [document[by].slice(span[0] - 1, span[1]), within[by]];
  const fallback = new Int32Array(wanted.length + 1);
  const step = (matched: number, line: string | undefined): number => {
    let length = matched;
    while (length > 0 && line !== wanted[length]) length = fallback[length] ?? 0;
    return line === wanted[length] ? length + 1 : 0;
  };
  for (let i = 1; i < wanted.length; i++) fallback[i + 1] = step(fallback[i] ?? 0, wanted[i]);
  const spans: Span[] = [];
  for (let i = 0, matched = 0; i < lines.length && wanted.length; i++) {
    matched = step(matched, lines[i]);
    if (matched === wanted.length) spans.push([i + 2 - matched, i + 1]);
  }
  return spans;
}

const firstCodeLine = (excerpt: Excerpt) => Math.min(withoutBlankEnds(excerpt)[0], excerpt.span[1]);

/** Text that is now inside a comment or a string is not the code that it was. */
export function inSameState(a: Excerpt, b: Excerpt): boolean {
  // Both are asked the same way, so that a difference is never one of method.
  const agreeOn = (ask: (document: Document, line: number) => unknown) =>
    ask(a.document, firstCodeLine(a)) === ask(b.document, firstCodeLine(b));
  const [x, y] = [a.document.syntax, b.document.syntax];
  return (
    agreeOn(isSwitchedOff) &&
    (!x || !y || agreeOn(({ syntax }, line) => syntax?.stateAt(line))) &&
    // Where it expects no string, a parser skips the quote and reads on as if there were none.
    ((x?.isClean && y?.isClean) || agreeOn(delimitedStateAt))
  );
}

const isCode = ({ text }: Token) => !text.startsWith('\0/') && !text.startsWith('\0#');

/** Asked where the code starts, since a comment above it may be indented in any way. */
function nestingOf(excerpt: Excerpt, tokens: Token[]): string | undefined {
  const code = tokens.find((token) => isCode(token) && contains(excerpt.span, [token.line, token.line]));
  return excerpt.document.syntax?.nestingAt(code?.line ?? firstCodeLine(excerpt));
}

function matchesAt(wanted: Token[], tokens: Token[], at: number): boolean {
  const start = wanted.findIndex(isCode);
  return wanted.every((token, i) => {
    const other = tokens[at + i];
    // What opens before the first token depends on the code above it.
    const sameShape = i === start || token.shape === other?.shape;
    return (
      other?.text === token.text &&
      sameShape &&
      other.endsStatement === token.endsStatement &&
      !token.faulty &&
      !other.faulty
    );
  });
}

/** No formatter changes these digits either, and a changed number is the commonest edit that keeps the letters. */
const digitsOf = (text: string) => text.replace(/[^1-9]+/g, '');

/** Whether two stretches are the same from end to end. */
export function sameness(a: Excerpt, b: Excerpt): Sameness | undefined {
  const [before, after] = [textOf(a), textOf(b)];
  if (before === after) return 'exact';
  if (lettersOf(before) !== lettersOf(after) || digitsOf(before) !== digitsOf(after)) return undefined;
  const [wanted, tokens] = [a.document.syntax?.tokens(a.span), b.document.syntax?.tokens(b.span)];
  const same =
    wanted?.length &&
    wanted.length === tokens?.length &&
    matchesAt(wanted, tokens, 0) &&
    nestingOf(a, wanted) === nestingOf(b, tokens);
  return same ? 'reformatted' : undefined;
}

const skeletons = new WeakMap<Document['lines'], { letters: string; ends: number[] }>();

/** The stretches of `document` that have the same letters. Only there can the tokens be the same. */
export function sameLetterSpans(cited: Excerpt, document: Document): Span[] {
  const wanted = lettersOf(textOf(cited));
  const { letters, ends } = skeletons.getOrInsertComputed(document.lines, () => {
    const lines = lettersByLine(document.text);
    let total = 0;
    return { letters: lines.join(''), ends: lines.map(({ length }) => (total += length)) };
  });
  const spans: Span[] = [];
  let line = 0;
  const lineAt = (offset: number) => {
    while ((ends[line] ?? offset + 1) <= offset) line++;
    return line + 1;
  };
  for (let at = wanted ? letters.indexOf(wanted) : -1; at >= 0; at = letters.indexOf(wanted, at + wanted.length)) {
    spans.push([lineAt(at), lineAt(at + wanted.length - 1)]);
  }
  return spans;
}

function padded({ lines }: Document, [first, last]: Span, by: number): Span {
  return [Math.max(1, first - by), Math.min(lines.length, last + by)];
}

/** Whether the cited digits are with its letters at `near`, or between those and the next letters on either side. */
function hasDigits(cited: Excerpt, document: Document, near: Span): boolean {
  let [first, last] = padded(document, near, 1);
  while (first > 1 && !lettersOf(document.lines[first - 1] ?? '')) first--;
  while (last < document.lines.length && !lettersOf(document.lines[last - 1] ?? '')) last++;
  return digitsOf(textOf(document.at([first, last]))).includes(digitsOf(textOf(cited)));
}

/** The lines around `near` that hold the cited tokens, and beside them only what stood beside them before. */
function reformattedAt(cited: Excerpt, document: Document, near: Span): Span | undefined {
  const old = cited.document.syntax?.tokens(padded(cited.document, cited.span, 20)) ?? [];
  const from = old.findIndex(({ line }) => line >= cited.span[0]);
  const wanted = old.filter(({ line }) => line >= cited.span[0] && line <= cited.span[1]);
  const letterless = wanted.filter(({ text }) => !lettersOf(text)).length;
  const tokens = document.syntax?.tokens(padded(document, near, letterless + 1)) ?? [];
  const [firstLetter, lastLetter] = [
    wanted.findIndex(({ text }) => lettersOf(text)),
    wanted.findLastIndex(({ text }) => lettersOf(text)),
  ];
  for (let at = 0; wanted.length && at + wanted.length <= tokens.length; at++) {
    const placed =
      firstLetter < 0 || (tokens[at + firstLetter]?.line === near[0] && tokens[at + lastLetter]?.line === near[1]);
    if (!placed || !matchesAt(wanted, tokens, at)) continue;
    const span: Span = [tokens[at]?.line ?? 0, tokens[at + wanted.length - 1]?.line ?? 0];
    const asBefore = tokens.every(
      ({ line, text }, i) => line < span[0] || line > span[1] || text === old[from + i - at]?.text,
    );
    // A line that was joined to the one above has that one's indentation.
    const joined = tokens[at - 1]?.line === span[0];
    if (asBefore && (joined || nestingOf(cited, wanted) === nestingOf(document.at(span), tokens))) return span;
  }
  return undefined;
}

/** The reformatted copies nearest to `expected`. Code without a letter is looked for only there. */
export function reformattedCopies(cited: Excerpt, document: Document, expected?: Span): Copy[] {
  if (!cited.document.syntax || !document.syntax) return [];
  const letterless = expected && !lettersOf(textOf(cited)) && lengthOf(expected) <= 3 * lengthOf(cited.span) + 20;
  const nearest = ranked(
    letterless ? [expected] : sameLetterSpans(cited, document),
    ([first]) => -Math.abs(first - (expected?.[0] ?? 0)),
  );
  return nearest.slice(0, MOST_REFORMAT_TRIES).flatMap((near): Copy[] => {
    const span = (letterless || hasDigits(cited, document, near)) && reformattedAt(cited, document, near);
    return span && textOf(document.at(span)) !== textOf(cited) ? [{ document, span, match: 'reformatted' }] : [];
  });
}

export function exactCopies(cited: Excerpt, document: Document): Copy[] {
  return exactSpans(cited, document).map((span) => ({ document, span, match: 'exact' }));
}

function contextOf({ document, span: [first, last] }: Excerpt): [above: string, below: string] {
  const letters = (span: Span) =>
    lettersOf(
      linesOf(document.at(span))
        .map((line) => line.slice(0, 400))
        .join(''),
    );
  const above = [...letters([Math.max(1, first - CONTEXT_LINES), first - 1]).slice(-CONTEXT_LETTERS)]
    .reverse()
    .join('');
  return [above, letters([last + 1, last + CONTEXT_LINES]).slice(0, CONTEXT_LETTERS)];
}

const contexts = new WeakMap<Excerpt, ReturnType<typeof contextOf>>();

/** How many letters agree just above the two stretches, and just below them. */
export function sharedContext(a: Excerpt, b: Excerpt): [above: number, below: number] {
  const common = (x: string, y: string) => {
    let length = 0;
    while (length < x.length && x[length] === y[length]) length++;
    return length;
  };
  const [ofA, ofB] = [contexts.getOrInsertComputed(a, contextOf), contexts.getOrInsertComputed(b, contextOf)];
  return [common(ofA[0], ofB[0]), common(ofA[1], ofB[1])];
}

export const contextScore = (a: Excerpt, b: Excerpt) => sharedContext(a, b).reduce((above, below) => above + below);
