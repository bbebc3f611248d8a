// The two jobs that write notes on disk.

import { dayOf } from '../dates.ts';
import { messageOf } from '../errors.ts';
import { diskTree, writeNote } from '../notes/disk.ts';
import { editedNote } from '../notes/edit.ts';
import type { Note, NoteEdit } from '../notes/note.ts';
import { selectNotes } from '../notes/select.ts';
import type { Context } from '../verify/citations.ts';
import type { Checked } from '../verify/notes.ts';
import { acceptance, editFor } from '../verify/outcome.ts';
import { isHttp } from '../words.ts';
import { lastShowing } from './shown.ts';

export interface Edited {
  written: string[];
  /** Each of these is as it was. */
  left: { file: string; reason: string }[];
}

/** A text in place of an edit is the reason why there is none. */
async function applyEdits(cwd: string, edits: [Note, NoteEdit | string | undefined][]): Promise<Edited> {
  const result: Edited = { written: [], left: [] };
  for (const [note, edit] of edits) {
    try {
      if (typeof edit === 'string') throw new Error(edit);
      const bytes = edit && (await editedNote(note, edit));
      if (!bytes || bytes.equals(note.bytes)) continue;
      writeNote(cwd, note, bytes);
      result.written.push(note.file);
    } catch (error) {
      result.left.push({ file: note.file, reason: messageOf(error) });
    }
  }
  return result;
}

export function update(checked: Checked[], { cwd, settings }: Context): Promise<Edited> {
  const today = dayOf(new Date());
  return applyEdits(
    cwd,
    checked
      .filter(({ note }) => !isHttp(note.file))
      .map(({ note, report }) => [note, editFor(note, report, settings, today)]),
  );
}

export async function accept(names: string[], context: Context): Promise<Edited> {
  const notes = await selectNotes(diskTree(context.cwd), names, context.settings);
  return applyEdits(
    context.cwd,
    notes.map((note) => {
      const showing = lastShowing(context, note);
      return [
        note,
        showing
          ? acceptance(note, showing, dayOf(new Date()))
          : `nobody was shown its diff; first run: reverify check ${note.file}`,
      ];
    }),
  );
}
