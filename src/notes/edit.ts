import { isDeepStrictEqual } from 'node:util';
import { decode, encodeLike } from '../encoding.ts';
import { type Frontmatter, readFrontmatter } from './frontmatter.ts';
import type { Note, NoteEdit, Repin, Source } from './note.ts';
import { followInBody } from './published.ts';
import { readNote } from './read.ts';
import { replaceField, yamlScalar } from './scalar.ts';
import { applySplices, type Splice } from './splice.ts';
import { movedPermalink, parseForgeUrl } from './url.ts';

function repinned(source: Source, repin: Repin | undefined, date: string | undefined): Source {
  if (!repin) return source;
  const linked = parseForgeUrl(source.url)?.commit?.toLowerCase();
  const pin = source.commit?.toLowerCase();
  // A link to some other commit was not compared, and stays.
  const linkIsPin = linked && (!pin || pin.startsWith(linked) || linked.startsWith(pin));
  const commit = repin.commit.slice(0, pin?.length);
  return {
    ...source,
    url: linkIsPin ? movedPermalink(source.url, repin) : source.url,
    commit: source.commit && (commit === pin ? source.commit : commit),
    path: source.path && repin.path,
    date: source.date && (date ?? source.date),
  };
}

function addKey(text: string, { at, indent, flow }: Frontmatter['append'], key: string, value: string): Splice {
  const pair = `${key}: ${yamlScalar(value, '', flow)}`;
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  return { start: at, end: at, text: flow ? ` ${pair},` : `${indent}${pair}${lineEnd}` };
}

function editFrontmatter(text: string, before: Source[], after: Source[], edit: NoteEdit): string {
  const frontmatter = readFrontmatter(text);
  if (!frontmatter) return text;
  const { fields, append, bodyStart } = frontmatter;
  const values = { status: edit.status, lastVerified: edit.verified };
  const sources = before.map((source, i) => ({ before: source, after: after[i] ?? source }));
  const splices = [
    ...(['status', 'lastVerified'] as const).flatMap((key) => {
      const value = values[key];
      return value && !fields[key] ? [addKey(text, append, key, value)] : replaceField(text, fields[key], value);
    }),
    ...frontmatter.sources.flatMap((source, i) =>
      (['url', 'commit', 'path', 'date'] as const).flatMap((key) => replaceField(text, source[key], after[i]?.[key])),
    ),
    ...followInBody(text, bodyStart, { ...values, sources }),
  ];
  if (splices.length) splices.push(...replaceField(text, fields['last-updated'], edit.today));
  return applySplices(text, splices);
}

function meaning({ id, title, summary, status, lastVerified, sources }: Note): unknown {
  return [id, title, summary, status, lastVerified, sources.map(({ line: _, ...values }) => JSON.stringify(values))];
}

/** The note's new bytes. Throws unless they read back as intended. */
export async function editedNote(note: Note, edit: NoteEdit): Promise<Buffer> {
  const { text, encoding } = decode(note.bytes);
  const repins = new Map(edit.repins.map((repin) => [repin.index, repin]));
  const sources = note.sources.map((source, i) => repinned(source, repins.get(i), edit.verified));
  const links = note.kind === 'links';
  const edited = links
    ? (await import('./links.ts')).editLinks(text, repins)
    : editFrontmatter(text, note.sources, sources, edit);
  const bytes = encodeLike(note.bytes, edited);
  if (!bytes) throw new Error(`it is not UTF-8, and writing it as ${encoding} would lose text; save it as UTF-8`);
  const intended = {
    ...note,
    sources,
    status: edit.status ?? note.status,
    lastVerified: edit.verified ?? note.lastVerified,
  };
  const result = await readNote(note.file, bytes, { links });
  if (!result || !isDeepStrictEqual(meaning(result), meaning(intended))) {
    throw new Error('the edit would change more than intended; if values share a YAML anchor, write them out');
  }
  return bytes;
}
