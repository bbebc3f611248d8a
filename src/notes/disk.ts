import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { writeAtomically } from '../atomic.ts';
import { messageOf } from '../errors.ts';
import { checkoutGit } from '../git/checkout.ts';
import { LIMITS } from '../limits.ts';
import { escapesByLink, portablePath } from '../paths.ts';
import { MARKDOWN } from './globs.ts';
import type { Note } from './note.ts';
import type { NoteTree } from './select.ts';

/** Reads just enough of an oversized file for it to be refused. */
function readBounded(file: string, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.min(size, LIMITS.noteBytes + 1));
  const descriptor = openSync(file, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

export function diskTree(cwd: string): NoteTree {
  const matching = (globs: string[]) =>
    glob(globs, { cwd, dot: true, expandDirectories: false, ignore: ['**/node_modules/**', '**/.git/**'] });
  return {
    async list(globs) {
      if (globs) return matching(globs);
      const listed = await checkoutGit(cwd, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
      return listed?.split('\0').filter((file) => !/(^|\/)node_modules\//.test(file)) ?? matching([MARKDOWN]);
    },
    locate(name) {
      const stats = statSync(resolve(cwd, name), { throwIfNoEntry: false });
      return stats && { path: portablePath(cwd, name), folder: stats.isDirectory() };
    },
    async read(files) {
      const listed = new Set(files);
      const root = realpathSync.native(cwd);
      return files.map((file) => {
        try {
          const stats = statSync(resolve(cwd, file), { throwIfNoEntry: false });
          if (!stats?.isFile()) return undefined;
          const real = portablePath(root, realpathSync.native(resolve(cwd, file)));
          if (real !== file && escapesByLink(cwd, file)) return 'a symbolic link leads out of this folder';
          return real !== file && listed.has(real) ? undefined : readBounded(resolve(cwd, file), stats.size);
        } catch (error) {
          return messageOf(error);
        }
      });
    },
  };
}

/** Replaces a note atomically, keeping its mode, unless someone edited it since it was read. */
export function writeNote(cwd: string, note: Note, bytes: Buffer): void {
  const file = resolve(cwd, note.file);
  if (escapesByLink(cwd, file) || !readFileSync(file).equals(note.bytes)) {
    throw new Error('it was edited while it was being checked; run the command again');
  }
  writeAtomically(file, bytes);
}
