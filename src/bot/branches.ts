// Names of branches, and the pushes that bring a branch to some content.
import { createHash } from 'node:crypto';
import { digest } from '../digest.ts';
import type { Note } from '../notes/note.ts';
import { BRANCH_PREFIX, type Branch, type Push } from './model.ts';

export function blobId(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** An id that git would refuse, or that two notes share, is made safe and told apart by the note's file. */
export function staleBranchNames(notes: Note[]): Map<Note, string> {
  const sameId = Map.groupBy(notes, ({ id }) => id.toLowerCase());
  return new Map(
    notes.map((note) => {
      const safe = note.id.replace(/[^\w.-]+|\.{2,}|^\.|\.(lock)?$/g, '-').slice(0, 80);
      const plain = safe === note.id && sameId.get(note.id.toLowerCase())?.length === 1;
      return [note, `${BRANCH_PREFIX}stale/${plain ? safe : `${safe}-${digest(note.file).slice(0, 6)}`}`];
    }),
  );
}

export interface NoteChange {
  note: Note;
  bytes: Buffer;
}

/** Whether the branch is the bot's one commit, with just these changes to the notes as they are on the base. */
export function isBuilt({ sealed, edits }: Branch, changes: NoteChange[]): boolean {
  const isThere = ({ note, bytes }: NoteChange) => {
    const edit = edits.get(note.file);
    return edit?.from === blobId(note.bytes) && edit.bytes.equals(bytes);
  };
  return sealed && edits.size === changes.length && changes.every(isThere);
}

/** The push that makes a branch one commit on the base with these changes. None if it is that already. */
export function rebuild(
  name: string,
  branch: Branch | undefined,
  changes: NoteChange[],
  message: string,
  accepted = false,
): Push[] {
  if (branch && isBuilt(branch, changes)) return [];
  const files = new Map(changes.map(({ note, bytes }) => [note.file, bytes]));
  return [{ type: 'push', branch: name, lease: branch?.head, commit: { message, files, onTop: false, accepted } }];
}
