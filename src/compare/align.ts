import { diffArrays } from 'diff';

/** Past so many edits between two anchors, the lines there count as replaced. The diff is quadratic in them. */
const MOST_EDITS = 300;
const DEEPEST = 6;

/** A line of each side, and the anchor before it in the longest run that ends here. */
interface Anchor {
  x: number;
  y: number;
  previous?: Anchor;
}

/** The longest run of anchors that rises on both sides. */
function longestRising(anchors: Anchor[]): Anchor[] {
  const tails: Anchor[] = [];
  for (const anchor of anchors) {
    let high = tails.length;
    // Most lines keep their order, so the end is tried first.
    let low = (tails[high - 1]?.y ?? -1) < anchor.y ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.y ?? 0) < anchor.y) low = middle + 1;
      else high = middle;
    }
    anchor.previous = low ? tails[low - 1] : undefined;
    tails[low] = anchor;
  }
  const run: Anchor[] = [];
  for (let anchor = tails.at(-1); anchor; anchor = anchor.previous) run.push(anchor);
  return run.reverse();
}

/** The lines that are there once on each side. Nothing if the sides share no line at all. */
function anchorsIn(a: string[], b: string[], i: number, j: number, endA: number, endB: number): Anchor[] | undefined {
  const TWICE = -2;
  const seen = new Map<string, Anchor>();
  for (let x = i; x < endA; x++) {
    const known = seen.get(a[x] ?? '');
    if (known) known.x = TWICE;
    else seen.set(a[x] ?? '', { x, y: -1, previous: undefined });
  }
  let shared = false;
  for (let y = j; y < endB; y++) {
    const known = seen.get(b[y] ?? '');
    if (!known) continue;
    known.y = known.y === -1 ? y : TWICE;
    shared = true;
  }
  return shared ? [...seen.values()].filter(({ x, y }) => x >= 0 && y >= 0 && /\w/.test(a[x] ?? '')) : undefined;
}

/**
 * For each line of `a`, its index in `b`, or -1. Lines that are unique on both sides anchor the rest (a patience
 * diff), which tells twins apart and keeps a rewritten file linear.
 */
export function alignLines(a: string[], b: string[]): Int32Array {
  const map = new Int32Array(a.length).fill(-1);

  function align(i: number, j: number, endA: number, endB: number, depth: number): void {
    while (i < endA && j < endB && a[i] === b[j]) map[i++] = j++;
    while (i < endA && j < endB && a[endA - 1] === b[endB - 1]) map[--endA] = --endB;
    const anchors = i < endA && j < endB && anchorsIn(a, b, i, j, endA, endB);
    if (!anchors) return;
    if (anchors.length && depth < DEEPEST) {
      for (const { x, y } of longestRising(anchors)) {
        align(i, j, x, y, depth + 1);
        map[x] = y;
        i = x + 1;
        j = y + 1;
      }
      align(i, j, endA, endB, depth + 1);
      return;
    }
    for (const { added, removed, count } of diffArrays(a.slice(i, endA), b.slice(j, endB), {
      maxEditLength: MOST_EDITS,
    }) ?? []) {
      if (added) j += count;
      else if (removed) i += count;
      else for (let k = 0; k < count; k++) map[i++] = j++;
    }
  }

  align(0, 0, a.length, b.length, 0);
  return map;
}
