// Fetches as little history as holds the pins, and widens only for those that are missing.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../collections.ts';
import { DAY_SECONDS } from '../dates.ts';
import { digest } from '../digest.ts';
import { BareRepository } from '../git/bare.ts';
import { failureKind } from '../git/transport.ts';
import { expandThroughApi } from './expand-hash.ts';
import { Graph } from './graph.ts';
import type { Remote } from './remote.ts';

export interface WantedPin {
  /** Lower case, and perhaps short. */
  hash: string;
  /** The commit that it is compared with. A frozen pin needs no history in between, and has none. */
  tip?: string;
}

const MARGIN_SECONDS = 7 * DAY_SECONDS;
const FIRST_DEPTH = 50;
const DEEPENINGS = [50, 1000, 20_000, 1_000_000];
/** A plain fetch follows a merged old branch to the root. Past this many objects it is redone with a bound. */
const MOST_NEW_OBJECTS = 5000;

const isFull = (hash: string) => hash.length === 40;
const tipSpec = (ref: string) => `+${ref}:refs/tips/${digest(ref)}`;
const pinSpec = (hash: string) => `${hash}:refs/pins/${hash}`;

async function readGraph(store: BareRepository, cut: string[] = []): Promise<Graph> {
  return new Graph(await store.git(['rev-list', '--timestamp', '--parents', '--date-order', '--all']), cut);
}

export class History {
  private readonly shallowFile: string;

  constructor(
    private readonly store: BareRepository,
    private readonly remote: Remote,
  ) {
    this.shallowFile = join(store.dir, 'shallow');
  }

  private cut(): string[] {
    return existsSync(this.shallowFile) ? readFileSync(this.shallowFile, 'utf8').split('\n').filter(Boolean) : [];
  }

  /** Fetching by date can list a commit as shallow without sending it, and deepening then dies. */
  private async dropAbsentCuts(): Promise<void> {
    const cut = this.cut();
    const present = await this.store.find(cut, 0);
    if (present.size === cut.length) return;
    if (present.size) writeFileSync(this.shallowFile, [...present.keys(), ''].join('\n'));
    else rmSync(this.shallowFile);
  }

  private async fetchBounded(wants: string[], bound: string): Promise<void> {
    await this.dropAbsentCuts();
    await this.remote.fetch(this.store, wants, [bound]);
  }

  private async fetchSince(wants: string[], seconds: number | undefined): Promise<void> {
    try {
      if (seconds !== undefined)
        return await this.fetchBounded(
          wants,
          `--shallow-since=${new Date(Math.max(DAY_SECONDS, seconds) * 1000).toISOString()}`,
        );
    } catch (error) {
      if (failureKind(error) !== 'no-commit-since') throw error;
    }
    await this.fetchBounded(wants, `--depth=${FIRST_DEPTH}`);
  }

  /**
   * The commit of each ref (`HEAD`, or a branch in full), with history back to a little before `readAt`.
   * `onNews` is a hint that new commits are on their way.
   */
  async fetchTips(refs: string[], readAt: number | undefined, onNews: () => void): Promise<Map<string, string>> {
    const wants = refs.map(tipSpec);
    const warm = existsSync(join(this.store.dir, 'refs/tips'));
    if (!warm) onNews();
    if (!warm || !(await this.remote.catchUp(this.store, wants, MOST_NEW_OBJECTS, onNews))) {
      await this.fetchSince(wants, readAt && Math.min(readAt, Date.now() / 1000) - MARGIN_SECONDS);
    }
    // Our refs are never packed, and reading them saves a process.
    return new Map(
      refs.map((ref) => [ref, readFileSync(join(this.store.dir, 'refs/tips', digest(ref)), 'utf8').trim()]),
    );
  }

  /** One unknown hash fails a whole fetch, so a failed one is split. */
  private async fetchByName(hashes: string[]): Promise<void> {
    try {
      await this.fetchBounded(hashes.map(pinSpec), '--depth=1');
    } catch (error) {
      if (failureKind(error) !== 'no-object') throw error;
      if (hashes.length === 1) return;
      await this.fetchByName(hashes.slice(0, hashes.length >> 1));
      await this.fetchByName(hashes.slice(hashes.length >> 1));
    }
  }

  /** Looks through all branches and tags in a second store, of commits without their trees, and then asks the forge. */
  private async expand(hashes: string[]): Promise<string[]> {
    const index = new BareRepository(join(this.store.dir, 'commit-index'), this.remote.signal).create();
    const wants = ['+HEAD:refs/default', '+refs/heads/*:refs/branches/*', '+refs/tags/*:refs/releases/*'];
    await this.remote.fetch(index, wants, ['--prune'], { filter: 'tree:0' });
    const graph = await readGraph(index);
    const full: string[] = [];
    for (const hash of hashes) {
      const found = graph.startingWith(hash);
      full.push(...(found.length ? found : await expandThroughApi(this.remote, hash)));
    }
    return full;
  }

  /** The graph once it holds every pin that exists, and the commits between each and its tip. */
  async reach(pins: WantedPin[]): Promise<Graph> {
    let graph = await readGraph(this.store, this.cut());
    const after = async (fetching: Promise<void>) => {
      await fetching;
      graph = await readGraph(this.store, this.cut());
    };
    const missing = () => unique(pins.map(({ hash }) => hash)).filter((hash) => !graph.startingWith(hash).length);
    const short = () => missing().filter((hash) => !isFull(hash));
    const pairs = () =>
      unique(pins.flatMap(({ hash, tip }) => (tip ? graph.startingWith(hash).map((pin) => `${pin} ${tip}`) : []))).map(
        (pair) => pair.split(' ') as [string, string],
      );
    const cutPairs = () => pairs().filter(([pin, tip]) => graph.isCutBetween(pin, tip));
    const tips = unique(pins.flatMap(({ tip }) => tip ?? []));

    if (short().length && graph.cut.length && tips.length)
      await after(this.fetchBounded(tips, `--deepen=${FIRST_DEPTH}`));
    const named = [...missing().filter(isFull), ...(short().length ? await this.expand(short()) : [])];
    if (named.length) {
      await after(this.fetchByName(unique(named)));
      const oldest = Math.min(
        ...pairs()
          .flat()
          .map((commit) => graph.timeOf(commit)),
      );
      if (cutPairs().length) await after(this.fetchSince(unique(cutPairs().flat()), oldest - DAY_SECONDS));
    }
    for (const count of DEEPENINGS) {
      const wants = unique(cutPairs().flat());
      if (!wants.length) break;
      await after(this.fetchBounded(wants, `--deepen=${count}`));
    }
    return graph;
  }
}
