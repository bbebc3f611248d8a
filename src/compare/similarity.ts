// How alike two stretches of code are, by the words and the pairs of tokens that they share.
import { remember } from '../collections.ts';
import { type Document, type Excerpt, lengthOf, type Span, withoutBlankEnds } from './document.ts';

type Bag = { counts: Map<number, number>; size: number };

const readers = new WeakMap<Document['lines'], (line: number) => number[]>();
const bags = new WeakMap<Document['lines'], Map<string, Bag>>();
const SMALL_INTEGER = 0x3fffffff;

const isWordCharacter = (code: number) =>
  code > 127 || code === 95 || (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);

/** A hash of each word, and of each token with the one before it. */
function featuresOf(line: string): number[] {
  const features: number[] = [];
  for (let at = 0, previous = 0; at < line.length; ) {
    let hash = line.charCodeAt(at++);
    if (hash <= 32) continue;
    if (isWordCharacter(hash)) {
      while (at < line.length && isWordCharacter(line.charCodeAt(at)))
        hash = (Math.imul(hash, 31) + line.charCodeAt(at++)) & SMALL_INTEGER;
      features.push(hash);
    }
    if (previous) features.push((Math.imul(previous, 1_000_003) ^ hash) & SMALL_INTEGER);
    previous = hash;
  }
  return features;
}

function featuresIn({ lines }: Document): (line: number) => number[] {
  return remember(readers, lines, () => {
    const known: number[][] = new Array(lines.length + 1);
    return (line) => (known[line] ??= featuresOf(lines[line - 1] ?? ''));
  });
}

function bagOf({ document, span }: Excerpt): Bag {
  return remember(
    remember(bags, document.lines, () => new Map()),
    String(span),
    () => {
      const bag: Bag = { counts: new Map(), size: 0 };
      const featuresAt = featuresIn(document);
      for (let line = span[0]; line <= span[1]; line++) {
        for (const feature of featuresAt(line)) {
          bag.counts.set(feature, (bag.counts.get(feature) ?? 0) + 1);
          bag.size++;
        }
      }
      return bag;
    },
  );
}

/** From 0 for nothing shared to 1 for the same (Dice's coefficient). */
export function similarity(a: Excerpt, b: Excerpt): number {
  const [x, y] = [bagOf(a), bagOf(b)];
  const [small, large] = x.size < y.size ? [x, y] : [y, x];
  let shared = 0;
  for (const [feature, count] of small.counts) shared += Math.min(count, large.counts.get(feature) ?? 0);
  return shared ? (2 * shared) / (x.size + y.size) : 0;
}

/** Lines that are added and removed, with their similarity to `wanted` kept up to date. */
class Window {
  private readonly counts = new Map<number, number>();
  private readonly wanted: Bag;
  private readonly featuresAt: (line: number) => number[];
  private shared = 0;
  private size = 0;

  constructor(wanted: Excerpt, document: Document) {
    this.featuresAt = featuresIn(document);
    this.wanted = bagOf(wanted);
  }

  change(line: number, by: 1 | -1): void {
    for (const feature of this.featuresAt(line)) {
      this.size += by;
      const most = this.wanted.counts.get(feature);
      if (!most) continue;
      const count = this.counts.get(feature) ?? 0;
      this.counts.set(feature, count + by);
      this.shared += Math.min(most, count + by) - Math.min(most, count);
    }
  }

  get score(): number {
    return this.shared && (2 * this.shared) / (this.size + this.wanted.size);
  }
}

/** How many lines, from `start` in the direction `step` and at most `most`, are most like `wanted`. */
export function bestLength(wanted: Excerpt, document: Document, start: number, step: 1 | -1, most: number): number {
  const window = new Window(wanted, document);
  const expected = lengthOf(wanted.span);
  let best = { length: Math.min(most, expected), score: 0 };
  for (let length = 1; length <= Math.min(most, 3 * expected + 5); length++) {
    window.change(start + (length - 1) * step, 1);
    // Brackets and blank lines score nothing, so among equals the old length wins.
    if (window.score > best.score || (window.score === best.score && length <= expected && best.score))
      best = { length, score: window.score };
  }
  return best.length;
}

/** The stretch of `region` that is most like `wanted`, leaving out the lines that are `taken`. */
export function bestWindow(
  wanted: Excerpt,
  { document, span: [first, last] }: Excerpt,
  taken?: (line: number) => boolean,
): Span | undefined {
  const length = lengthOf(wanted.span);
  const window = new Window(wanted, document);
  let best = { end: 0, score: 0 };
  for (let line = first; line <= last; line++) {
    if (!taken?.(line)) window.change(line, 1);
    if (line - length >= first && !taken?.(line - length)) window.change(line - length, -1);
    if (window.score > best.score) best = { end: line, score: window.score };
  }
  if (!best.score) return undefined;
  const start = best.end + 1 - bestLength(wanted, document, best.end, -1, best.end - first + 1);
  return withoutBlankEnds(document.at([start, start - 1 + bestLength(wanted, document, start, 1, last - start + 1)]));
}
