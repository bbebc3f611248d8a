// A store only gains. Once it is much larger than it was when new, it is cheaper to fetch it anew than to tidy it.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord, writeRecord } from './state.ts';

const MOST_GROWTH = 2;

function bytesIn(dir: string): number {
  const sizes = readdirSync(dir, { withFileTypes: true }).map((entry) =>
    entry.isDirectory()
      ? bytesIn(join(dir, entry.name))
      : (statSync(join(dir, entry.name), { throwIfNoEntry: false })?.size ?? 0),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Call after a run over all notes, which is what a store is for. */
export function noteFreshSize(dir: string): void {
  if (readRecord(join(dir, 'fresh-size')) === undefined) writeRecord(join(dir, 'fresh-size'), bytesIn(dir));
}

export function isOvergrown(dir: string): boolean {
  const fresh = readRecord<number>(join(dir, 'fresh-size'));
  return fresh !== undefined && bytesIn(dir) > fresh * MOST_GROWTH;
}
