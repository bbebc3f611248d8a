// What the last `check <note>` showed, kept for `accept`.
import { resolve } from 'node:path';
import { digest } from '../digest.ts';
import type { Note } from '../notes/note.ts';
import { readRecord, State, writeRecord } from '../upstream/state.ts';
import type { Context } from '../verify/citations.ts';
import type { Showing } from '../verify/outcome.ts';

function fileOf({ cwd, settings }: Context, note: Note): string {
  return new State(cwd, settings.state).prepare().location(`${digest(resolve(cwd, note.file))}.shown`);
}

export function saveShowing(context: Context, note: Note, showing: Showing): void {
  writeRecord(fileOf(context, note), showing);
}

export function lastShowing(context: Context, note: Note): Showing | undefined {
  return readRecord(fileOf(context, note));
}
