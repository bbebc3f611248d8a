import { diffArrays } from 'diff';

/** Past so many edits between two anchors, the lines there count as replaced. The diff is quadratic in them. */
const MOST_EDITS = 300;
const DEEPEST = 6;

type Pair = [before: number, after: number];

/** The longest run of pairs that rises on both sides. */
function longestRising(pairs: Pair[]): Pair[] {
  interface Link {
    pair: Pair;
    previous?: Link;
  }
  const tails: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair, previous: tails[low - 1] };
  }
  const run: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

/** Each line's index, or -1 if it is there more than once. */
function uniqueLines(lines: string[], start: number, end: number): Map<string, number> {
  const places = new Map<string, number>();
  for (let i = start; i < end; i++) {
    const line = lines[i] ?? '';
    places.set(line, places.has(line) ? -1 : i);
  }
  return places;
}

/**
 * For each line of `a`, its index in `b`, or -1. Lines that are unique on both sides anchor the rest (a patience
 * diff), which tells twins apart and keeps a rewritten file linear.
 */
export function alignLines(a: string[], b: string[]): Int32Array {
  const map = new Int32Array(a.length).fill(-1);

  function align(from: Pair, to: Pair, depth: number): void {
    let [[i, j], [endA, endB]] = [from, to];
    while (i < endA && j < endB && a[i] === b[j]) map[i++] = j++;
    while (i < endA && j < endB && a[endA - 1] === b[endB - 1]) map[--endA] = --endB;
    if (i === endA || j === endB) return;
    const inB = uniqueLines(b, j, endB);
    const shared = [...uniqueLines(a, i, endA)].filter(([line]) => inB.has(line));
    if (!shared.length) return;
    const pairs = shared.flatMap(([line, at]): Pair[] => {
      const other = inB.get(line) ?? -1;
      return at >= 0 && other >= 0 && /\w/.test(line) ? [[at, other]] : [];
    });
    if (pairs.length && depth < DEEPEST) {
      for (const [x, y] of longestRising(pairs)) {
        align([i, j], [x, y], depth + 1);
        map[x] = y;
        [i, j] = [x + 1, y + 1];
      }
      align([i, j], [endA, endB], depth + 1);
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

  align([0, 0], [a.length, b.length], 0);
  return map;
}
