import QuickLRU from 'quick-lru';

interface Commit {
  /** In the graph's order. */
  position: number;
  time: number;
  parents: string[];
}

/** The commits that a store holds, children before their parents. */
export class Graph {
  readonly commits = new Map<string, Commit>();
  private readonly byPrefix: Map<string, string[]>;
  private readonly ancestries = new QuickLRU<string, Set<string>>({ maxSize: 16 });
  private readonly ranges = new QuickLRU<string, Set<string>>({ maxSize: 16 });

  /** `listed` is `rev-list --timestamp --parents`; `cut` are the commits whose parents were not fetched. */
  constructor(
    listed: string,
    readonly cut: string[],
  ) {
    for (const line of listed.split('\n')) {
      const [time, id, ...parents] = line.split(' ');
      if (id) this.commits.set(id, { position: this.commits.size, time: Number(time), parents });
    }
    this.byPrefix = Map.groupBy(this.commits.keys(), (id) => id.slice(0, 7));
  }

  startingWith(hash: string): string[] {
    return (this.byPrefix.get(hash.slice(0, 7)) ?? []).filter((id) => id.startsWith(hash));
  }

  timeOf(id: string): number {
    return this.commits.get(id)?.time ?? 0;
  }

  /** The commit and all that it descends from. */
  ancestry(id: string): Set<string> {
    return this.ancestries.getOrInsertComputed(id, () => {
      const found = new Set([id]);
      for (const commit of found) for (const parent of this.commits.get(commit)?.parents ?? []) found.add(parent);
      return found;
    });
  }

  isBehind(tip: string, pin: string): boolean {
    return !this.ancestry(tip).has(pin) && this.ancestry(pin).has(tip);
  }

  /** Whether commits that tell how `pin` and `tip` are related may not have been fetched. */
  isCutBetween(pin: string, tip: string): boolean {
    const [ofTip, ofPin] = [this.ancestry(tip), this.ancestry(pin)];
    return this.cut.some((id) => {
      if (ofTip.has(id) === ofPin.has(id)) return false;
      return ofTip.has(id) ? this.timeOf(id) >= this.timeOf(pin) : this.timeOf(id) >= this.timeOf(tip);
    });
  }

  /** What `tip` has and `pin` has not, without commits whose parents are missing. */
  between(pin: string, tip: string): Set<string> {
    return this.ranges.getOrInsertComputed(`${pin} ${tip}`, () => {
      const known = this.ancestry(pin);
      return new Set([...this.ancestry(tip)].filter((id) => !known.has(id) && this.commits.get(id)?.parents.length));
    });
  }
}
