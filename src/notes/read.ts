import { posix } from 'node:path';
import { decode } from '../encoding.ts';
import { messageOf } from '../errors.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { readFrontmatter } from './frontmatter.ts';
import { type Note, NoteError } from './note.ts';
import { quotesIn } from './quotes.ts';

type Content = Omit<Note, 'file' | 'id' | 'bytes'> & { id?: string };

export function idFromFile(file: string): string {
  return posix.parse(file).name;
}

export function unreadableNote(file: string, problem: string): Note {
  return { file, id: idFromFile(file), kind: 'note', bytes: Buffer.alloc(0), sources: [], quotes: [], problem };
}

function readFrontmatterNote(text: string): Content | undefined {
  const frontmatter = readFrontmatter(text);
  if (!frontmatter) return undefined;
  const { id, title, summary, status, lastVerified } = frontmatter.fields;
  const sources = frontmatter.sources.map(({ url, commit, path, title, date, line }) => {
    if (!url?.value) throw new NoteError(line, 'this source has no url');
    return { url: url.value, commit: commit?.value, path: path?.value, title: title?.value, date: date?.value, line };
  });
  return {
    kind: 'note',
    id: id?.value,
    title: title?.value,
    summary: summary?.value,
    status: status?.value,
    lastVerified: lastVerified?.value,
    sources,
    quotes: quotesIn(proseOf([title?.value, summary?.value], text.slice(frontmatter.bodyStart))),
  };
}

function proseOf(fields: (string | undefined)[], body: string): string {
  return [...fields, body].join('\n\n');
}

/** What a note says in words: its summary and its body. */
export function prose(note: Note): string {
  const { text } = decode(note.bytes);
  return proseOf([note.title, note.summary], text.slice(readFrontmatter(text)?.bodyStart ?? 0));
}

async function readLinksNote(text: string): Promise<Content | undefined> {
  const { findLinks } = await import('./links.ts');
  const sources = findLinks(text).map(({ url, line, frozen }) => ({ url, line, frozen }));
  return sources.length ? { kind: 'links', sources, quotes: quotesIn(text) } : undefined;
}

/** Nothing for a file that cites nothing. `links` reads a file without `sources` for its permalinks. */
export async function readNote(file: string, bytes: Buffer, { links = false } = {}): Promise<Note | undefined> {
  try {
    const { text } = decode(bytes);
    if (bytes.length > LIMITS.noteBytes) {
      if (!links && !/^\s*---/.test(text)) return undefined;
      throw new NoteError(1, `the file is over the limit of ${megabytes(LIMITS.noteBytes)} for a note`);
    }
    const content = readFrontmatterNote(text) ?? (links ? await readLinksNote(text) : undefined);
    if (!content) return undefined;
    const excess = content.sources[LIMITS.sourcesInNote];
    if (excess) throw new NoteError(excess.line, `the note is over the limit of ${LIMITS.sourcesInNote} sources`);
    return { ...content, file, id: content.id ?? idFromFile(file), bytes };
  } catch (error) {
    return unreadableNote(file, error instanceof NoteError ? error.message : `line 1: ${messageOf(error)}`);
  }
}
