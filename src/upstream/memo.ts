import { join } from 'node:path';
import { digest } from '../digest.ts';
import { BUILD } from '../package.ts';
import { folderBytes, readRecord, writeRecord } from './state.ts';

interface Saved {
  /** The size of the store's packs after the first whole run. */
  freshBytes?: number;
  entries: [key: string, value: unknown][];
}

/** A store is fetched anew once it is this many times its first size. */
const MOST_GROWTH = 2;
/** How many results of other notes a run for some notes carries over. */
const MOST_CARRIED = 20_000;

/** Results of earlier runs for one repository. Each is keyed by the build and by all that it depends on. */
export class Memo {
  private readonly file: string;
  private readonly earlier: Map<string, unknown>;
  private readonly used = new Map<string, unknown>();
  private readonly freshBytes?: number;
  private grew = false;

  constructor(private readonly dir: string) {
    this.file = join(dir, 'results');
    const saved = readRecord<Saved>(this.file);
    this.earlier = new Map(saved?.entries);
    this.freshBytes = saved?.freshBytes;
  }

  static key(...inputs: unknown[]): string {
    return digest([BUILD, ...inputs]);
  }

  get<T>(key: string): T | undefined {
    const value = this.used.get(key) ?? this.earlier.get(key);
    if (value !== undefined) this.used.set(key, value);
    return value as T | undefined;
  }

  set(key: string, value: unknown): void {
    this.used.set(key, value);
    this.grew = true;
  }

  private packBytes(): number {
    return folderBytes(join(this.dir, 'objects/pack'));
  }

  isOvergrown(): boolean {
    return this.freshBytes !== undefined && this.packBytes() > this.freshBytes * MOST_GROWTH;
  }

  /** A run over all notes keeps only what it used. */
  save(whole: boolean): void {
    if (!this.grew) return;
    const carried = whole ? [] : [...this.earlier].slice(-MOST_CARRIED);
    const freshBytes = this.freshBytes ?? (whole ? this.packBytes() : undefined);
    writeRecord(this.file, { freshBytes, entries: [...new Map([...carried, ...this.used])] } satisfies Saved);
  }
}
