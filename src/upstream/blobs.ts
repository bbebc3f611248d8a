import { unique } from '../collections.ts';
import type { BareRepository } from '../git/bare.ts';
import { LIMITS } from '../limits.ts';
import type { Remote } from './remote.ts';

/** Files' contents. Each `load` is one request at most, for those that the store lacks. */
export class Blobs {
  private readonly loaded = new Map<string, Buffer | 'too large'>();

  constructor(
    private readonly store: BareRepository,
    private readonly remote: Remote,
  ) {}

  async load(ids: string[]): Promise<void> {
    const wanted = unique(ids).filter((id) => !this.loaded.has(id));
    let sizes = await this.store.sizes(wanted);
    const missing = wanted.filter((id) => !sizes.has(id));
    if (missing.length) {
      await this.remote.fetch(this.store, missing, ['--no-write-fetch-head'], { negotiate: false });
      sizes = await this.store.sizes(wanted);
    }
    for (const id of wanted) if ((sizes.get(id) ?? 0) > LIMITS.citedFileBytes) this.loaded.set(id, 'too large');
    const readable = wanted.filter((id) => !this.loaded.has(id));
    const contents = await this.store.objects(readable);
    for (const [i, id] of readable.entries()) {
      const content = contents[i];
      if (!content) throw new Error(`the cache lacks the file ${id}`);
      this.loaded.set(id, content);
    }
  }

  /** Nothing for a file that is over the limit. */
  get(id: string): Buffer | undefined {
    const content = this.loaded.get(id);
    if (!content) throw new Error(`the file ${id} was not loaded`);
    return content === 'too large' ? undefined : content;
  }
}
