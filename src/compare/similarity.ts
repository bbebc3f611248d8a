// How alike two stretches of code are, by the words and the pairs of tokens that they share.
import { type Document, type Excerpt, lengthOf, linesOf, type Span, withoutBlankEnds } from './document.ts';

const bags = new WeakMap<Document['lines'], Map<string, Int32Array>>();
const SMALL_INTEGER = 0x3fffffff;

/** By character code. All beyond ASCII count as letters. */
const ENDS_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\W/.test(String.fromCharCode(code))));

/** Adds a hash of each word, and of each token with the one before it. */
function addFeatures(line: string, features: number[]): number[] {
  for (let at = 0, previous = 0; at < line.length;) {
    let hash = line.charCodeAt(at++);
    if (hash <= 32) continue;
    if (!ENDS_WORD[hash]) {
      for (; at < line.length; at++) {
        const code = line.charCodeAt(at);
        if (ENDS_WORD[code]) break;
        hash = (Math.imul(hash, 31) + code) & SMALL_INTEGER;
      }
      features.push(hash);
    }
    if (previous) features.push((Math.imul(previous, 1_000_003) ^ hash) & SMALL_INTEGER);
    previous = hash;
  }
  return features;
}

/** The features of all the lines, sorted. */
function bagOf(excerpt: Excerpt): Int32Array {
  return bags
    .getOrInsertComputed(excerpt.document.lines, () => new Map())
    .getOrInsertComputed(String(excerpt.span), () => {
      const features: number[] = [];
      for (const line of linesOf(excerpt)) addFeatures(line, features);
      return new Int32Array(features).sort();
    });
}

/** From 0 for nothing shared to 1 for the same (Dice's coefficient). */
export function similarity(a: Excerpt, b: Excerpt): number {
  const [x, y] = [bagOf(a), bagOf(b)];
  let shared = 0;
  for (let i = 0, j = 0; i < x.length && j < y.length;) {
    const order = (x[i] ?? 0) - (y[j] ?? 0);
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (!order) shared++;
  }
  return shared ? (2 * shared) / (x.length + y.length) : 0;
}

/** Lines that are added and removed, with their similarity to `wanted` kept up to date. */
class Window {
  /** How many more of each feature `wanted` has than the window. */
  private readonly lacking = new Map<number, number>();
  private readonly features = new Map<number, number[]>();
  private shared = 0;
  /** Of both together. */
  private size = 0;

  constructor(
    wanted: Excerpt,
    private readonly document: Document,
  ) {
    for (const feature of bagOf(wanted)) this.lacking.set(feature, (this.lacking.get(feature) ?? 0) + 1);
    this.size = bagOf(wanted).length;
  }

  change(line: number, by: 1 | -1): void {
    const features = this.features.getOrInsertComputed(line, () =>
      addFeatures(this.document.lines[line - 1] ?? '', []),
    );
    for (const feature of features) {
      this.size += by;
      const lacking = this.lacking.get(feature);
      if (lacking === undefined) continue;
      this.lacking.set(feature, lacking - by);
      if (Math.max(lacking, lacking - by) > 0) this.shared += by;
    }
  }

  get score(): number {
    return this.shared && (2 * this.shared) / this.size;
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
