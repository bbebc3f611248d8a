import { unique } from '../collections.ts';
import { decode } from '../encoding.ts';
import { UsageError } from '../errors.ts';
import type { Settings } from '../settings/schema.ts';
import { globMatcher, MARKDOWN, tidyGlobs } from './globs.ts';
import type { Note } from './note.ts';
import { idFromFile, readNote, unreadableNote } from './read.ts';

/** Where notes are read from: the disk, or a commit. Paths have forward slashes, from the current folder. */
export interface NoteTree {
  /** At least the files that match `globs`; without them, the Markdown that git does not ignore. */
  list(globs?: string[]): Promise<string[]>;
  /** The file or folder that an argument names. */
  locate(name: string): { path: string; folder: boolean } | undefined;
  /** The bytes of each file, why it cannot be read, or nothing for a second name of the same file. */
  read(files: string[]): Promise<(Buffer | string | undefined)[]>;
}

/** The notes that `names` (files, folders or ids) mean, or all of them, in the order of their files. */
export async function findNotes(
  tree: NoteTree,
  settings: Settings,
  names: string[] = [],
  reader = readNote,
): Promise<Note[]> {
  const [noteGlobs, linkGlobs] = [settings.notes && tidyGlobs(settings.notes), tidyGlobs(settings.links)];
  const hasLinks = globMatcher(linkGlobs);
  let listing: Promise<string[]> | undefined;
  const allFiles = () => {
    listing ??= Promise.all([tree.list(noteGlobs), linkGlobs.length ? tree.list(linkGlobs) : []]).then(
      ([notes, links]) => unique([...notes.filter(globMatcher(noteGlobs ?? [MARKDOWN])), ...links.filter(hasLinks)]),
    );
    return listing;
  };

  async function read(files: string[], { links = false, id = '' } = {}): Promise<Note[]> {
    const contents = await tree.read(files);
    const notes: Note[] = [];
    for (const [i, file] of files.entries()) {
      const content = contents[i];
      if (content === undefined) continue;
      // Parsing is the slow part of looking for an id.
      if (id && idFromFile(file) !== id && (typeof content === 'string' || !decode(content).text.includes(id)))
        continue;
      const note =
        typeof content === 'string'
          ? unreadableNote(file, content)
          : await reader(file, content, { links: links || hasLinks(file) });
      if (note && (!id || note.id === id)) notes.push(note);
    }
    return notes;
  }

  async function named(name: string): Promise<Note[]> {
    const place = tree.locate(name);
    let notes: Note[] = [];
    if (place?.folder) {
      const inside = (file: string) => !place.path || file.startsWith(`${place.path}/`);
      const files = (await allFiles()).filter(inside);
      const globs = [`${place.path.replace(/[[\](){}*?!]/g, '\\$&') || '.'}/${MARKDOWN}`];
      notes = await read(files.length ? files : (await tree.list(globs)).filter(globMatcher(globs)));
    } else if (place) notes = await read([place.path], { links: true });
    if (!notes.length) notes = await read(await allFiles(), { id: name });
    if (notes.length) return notes;
    if (!place) throw new UsageError(`no note has the file, folder or id "${name}"`);
    throw new UsageError(
      place.folder ? `there is no note in ${name}` : `${name} has neither "sources" in its frontmatter nor a permalink`,
    );
  }

  const notes = names.length ? (await Promise.all(names.map(named))).flat() : await read(await allFiles());
  return [...new Map(notes.map((note) => [note.file, note])).values()].sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** The same, for a job that has nothing to do without a note. */
export async function selectNotes(
  tree: NoteTree,
  names: string[],
  settings: Settings,
  reader = readNote,
): Promise<Note[]> {
  const notes = await findNotes(tree, settings, names, reader);
  if (!notes.length) {
    const where = settings.notes ? `matches ${settings.notes.join(', ')}` : 'was found';
    throw new UsageError(
      `no note ${where}: a note is Markdown with "sources" in its frontmatter, or a file that "links" names`,
    );
  }
  return notes;
}
