import { digest } from '../digest.ts';
import type { Note } from '../notes/note.ts';
import { readNote } from '../notes/read.ts';
import { type NoteTree, selectNotes } from '../notes/select.ts';
import { Memo } from '../upstream/memo.ts';
import { State } from '../upstream/state.ts';
import type { Context } from '../verify/citations.ts';
import { fitHeapTo } from './runtime.ts';

/** `selectNotes`, but a run over all notes parses only those that changed: on a quiet night that is most of the work. */
export async function selectRemembered(tree: NoteTree, names: string[], { cwd, settings }: Context): Promise<Note[]> {
  if (names.length) return selectNotes(tree, names, settings);
  const state = new State(cwd, settings.state);
  const memo = new Memo(state.location('notes'));
  const notes = await selectNotes(tree, names, settings, async (file, bytes, options) => {
    const key = digest([file, options, bytes.toString('base64')]);
    const known = memo.get<Omit<Note, 'bytes'>>(key);
    if (known) return { ...known, bytes };
    const note = await readNote(file, bytes, options);
    if (note && !note.problem) memo.set(key, { ...note, bytes: undefined });
    return note;
  });
  fitHeapTo(notes.length);
  state.prepare();
  memo.save({ onlyUsed: true });
  return notes;
}
