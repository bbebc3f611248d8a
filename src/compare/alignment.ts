import { alignLines } from './align.ts';
import { type Document, type Excerpt, lengthOf, type Span, withoutBlankEnds } from './document.ts';
import { bestLength, bestWindow } from './similarity.ts';

const known = new WeakMap<Document['lines'], WeakMap<Document['lines'], Map<string, Alignment>>>();
const keysOf = ({ document, span }: Excerpt) => document.keys.slice(span[0] - 1, span[1]);

/** Which line became which, between two stretches. Indentation does not count here. */
export class Alignment {
  private readonly map: Int32Array;

  private constructor(
    readonly before: Excerpt,
    readonly after: Excerpt,
  ) {
    this.map = alignLines(keysOf(before), keysOf(after));
  }

  static of(before: Excerpt, after: Excerpt): Alignment {
    const pairs = known
      .getOrInsertComputed(before.document.lines, () => new WeakMap())
      .getOrInsertComputed(after.document.lines, () => new Map());
    return pairs.getOrInsertComputed(`${before.span} ${after.span}`, () => new Alignment(before, after));
  }

  /** The new number of an old line. A line without a word matches by chance, so `telling` leaves those out. */
  lineOf(line: number, telling = false): number | undefined {
    const index = this.map[line - this.before.span[0]] ?? -1;
    return index < 0 || (telling && !this.tells(line)) ? undefined : index + this.after.span[0];
  }

  private tells(line: number): boolean {
    return /[^\s()[\]{};,]/.test(this.before.document.keys[line - 1] ?? '');
  }

  /** The nearest line from `start` on that has a new number, and that number. The edges count as such lines. */
  private anchor(start: number, step: 1 | -1, telling: boolean): [old: number, now: number] {
    const [first, last] = this.before.span;
    for (let line = start; line >= first && line <= last; line += step) {
      const now = this.lineOf(line, telling);
      if (now) return [line, now];
    }
    return step < 0 ? [first - 1, this.after.span[0] - 1] : [last + 1, this.after.span[1] + 1];
  }

  /** The new lines between what is left of the code above and below `span`. */
  hole([first, last]: Span, telling = true): Span {
    return [this.anchor(first - 1, -1, telling)[1] + 1, this.anchor(last + 1, 1, telling)[1] - 1];
  }

  /** Whether the code just above and just below `span` is still there, so that its place is certain. */
  isFramed([first, last]: Span): boolean {
    const [[above], [below]] = [this.anchor(first - 1, -1, true), this.anchor(last + 1, 1, true)];
    for (let line = above + 1; line < below; line++)
      if ((line < first || line > last) && this.tells(line)) return false;
    return above >= this.before.span[0] || below <= this.before.span[1];
  }

  /** The share of the telling lines of `span` that are still there, inside `within`. */
  kept([first, last]: Span, within = this.after.span): number {
    let [telling, kept] = [0, 0];
    for (let line = first; line <= last; line++) {
      const now = this.lineOf(line, true) ?? 0;
      if (this.tells(line)) telling++;
      if (now >= within[0] && now <= within[1]) kept++;
    }
    return kept && kept / telling;
  }

  /** Whether a new line is what became of an old one outside `span`. */
  takenOutside([first, last]: Span): (line: number) => boolean {
    const taken = new Set<number | undefined>();
    for (let line = this.before.span[0]; line <= this.before.span[1]; line++)
      if (line < first || line > last) taken.add(this.lineOf(line));
    return (line) => taken.has(line);
  }

  /** What stands where `span` stood, if anything does. */
  project(span: Span): Span | undefined {
    const [[first, last], was, is] = [span, this.before.document, this.after.document];
    const [[top, newTop], [bottom, newBottom]] = [this.anchor(first, 1, true), this.anchor(last, -1, true)];
    const hole = this.hole(span);
    if (top > last) {
      const tight = withoutBlankEnds(is.at(this.hole(span, false)));
      const replaced = this.isFramed(span) && lengthOf(tight) > 0 && lengthOf(tight) <= 3 * lengthOf(span) + 5;
      return replaced && lengthOf(tight) <= lengthOf(span) + 1
        ? tight
        : (bestWindow(was.at(span), is.at(hole)) ?? (replaced ? tight : undefined));
    }
    const above = top > first ? bestLength(was.at([first, top - 1]), is, newTop - 1, -1, newTop - hole[0]) : 0;
    const below = bottom < last ? bestLength(was.at([bottom + 1, last]), is, newBottom + 1, 1, hole[1] - newBottom) : 0;
    return [newTop - above, newBottom + below];
  }
}
