import { unique } from '../collections.ts';
import type { BareRepository } from '../git/bare.ts';
import type { Found } from '../git/batch.ts';
import { LIMITS } from '../limits.ts';
import type { Remote } from './remote.ts';

/** Files' contents. Each `load` is one request at most, for those that the store lacks. */
export class Blobs {
  constructor(
    private readonly store: BareRepository,
    private readonly remote: Remote,
    private readonly loaded = new Map<string, Found>(),
  ) {}

  copy(): Blobs {
    return new Blobs(this.store, this.remote, new Map(this.loaded));
  }

  /** Says which of them the store lacks. */
  private async read(ids: string[]): Promise<string[]> {
    const lacking = () => ids.filter((id) => !this.loaded.has(id));
    for (const [id, found] of await this.store.find(lacking(), LIMITS.citedFileBytes)) this.loaded.set(id, found);
    return lacking();
  }

  /** If that takes a request, `likely` come into the store with it. */
  async load(ids: string[], likely?: () => Promise<string[]>): Promise<void> {
    const missing = await this.read(unique(ids));
    if (!missing.length) return;
    const asked = new Set(ids);
    const others = unique((await likely?.()) ?? []).filter((id) => !asked.has(id));
    const present = await this.store.find(others, 0);
    const wanted = [...missing, ...others.filter((id) => !present.has(id))];
    await this.remote.fetch(this.store, wanted, ['--no-write-fetch-head'], { negotiate: false });
    const [absent] = await this.read(missing);
    if (absent) throw new Error(`the cache lacks the file ${absent}`);
  }

  /** Nothing for a file that is over the limit. */
  get(id: string): Buffer | undefined {
    const found = this.loaded.get(id);
    if (!found) throw new Error(`the file ${id} was not loaded`);
    return found.content;
  }
}
