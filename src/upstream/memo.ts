import { BUILD } from '../package.ts';
import { readRecord, writeRecord } from './state.ts';

/** How many results that this run did not use are carried over at most. */
const MOST_CARRIED = 20_000;

/** Results of earlier runs of this build. Each is keyed by all else that it depends on. */
export class Memo {
  private readonly earlier: Map<string, unknown>;
  private readonly used = new Map<string, unknown>();
  private grew = false;

  constructor(private readonly file: string) {
    const record = readRecord<{ build: string; results: [string, unknown][] }>(file);
    this.earlier = new Map(record?.build === BUILD ? record.results : []);
  }

  get<T>(key: string): T | undefined {
    const value = this.used.get(key) ?? this.earlier.get(key);
    if (value !== undefined) this.used.set(key, value);
    return value as T | undefined;
  }

  set<T>(key: string, value: T): T {
    this.used.set(key, value);
    this.grew = true;
    return value;
  }

  save({ onlyUsed }: { onlyUsed: boolean }): void {
    const carried = onlyUsed ? [] : [...this.earlier].filter(([key]) => !this.used.has(key)).slice(-MOST_CARRIED);
    try {
      if (this.grew) writeRecord(this.file, { build: BUILD, results: [...carried, ...this.used] });
    } catch {
      // On a full disk the results are still right, and the next run works them out again.
    }
  }
}
