export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Highest score first; equals keep their order. Each item is scored once. */
export function ranked<T>(items: T[], score: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** The item that scores higher than every other, if there is one. */
export function soleBest<T>(items: T[], score: (item: T) => number): T | undefined {
  const [first, second] = ranked(items, score);
  return first !== undefined && second !== undefined && score(first) === score(second) ? undefined : first;
}

/** `Promise.all`, but a failure is passed on only once the others have ended too, so that none runs on unseen. */
export async function allEnded(promises: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises)) if (result.status === 'rejected') throw result.reason;
}

/** Works its value out when it is first asked for. */
export function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** In order, in batches that weigh at most `most`. An item that weighs more is a batch of its own. */
export function batched<T>(items: Iterable<T>, weightOf: (item: T) => number, most: number): T[][] {
  const batches: T[][] = [];
  let room = -1;
  for (const item of items) {
    const weight = weightOf(item);
    if (weight > room) {
      batches.push([]);
      room = most;
    }
    batches.at(-1)?.push(item);
    room -= weight;
  }
  return batches;
}
