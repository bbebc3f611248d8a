// What files there are, and which changed. Trees are all that these read, so they never touch the network.

import { remember, unique } from '../collections.ts';
import { dayOf } from '../dates.ts';
import { type BareRepository, type Entry, entryOf } from '../git/bare.ts';

/** A path that differs between two commits. */
export interface Change {
  file: string;
  before?: Entry;
  after?: Entry;
}

/** A commit, and the blobs of the files that it changed. A merge has one blob before for each parent. */
export interface Revision {
  sha: string;
  subject: string;
  date: string;
  files: Map<string, { before: (string | undefined)[]; after?: string }>;
}

export type Lookup = (commit: string, file: string) => Entry | undefined;

const ABSENT = /^0+$/;
const ID_BYTES = 20;

function parseTree(tree: Buffer): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (let at = 0; at < tree.length; ) {
    const space = tree.indexOf(32, at);
    const end = tree.indexOf(0, space);
    const id = tree.toString('hex', end + 1, end + 1 + ID_BYTES);
    entries.set(tree.toString('utf8', space + 1, end), entryOf(tree.toString('latin1', at, space), id));
    at = end + 1 + ID_BYTES;
  }
  return entries;
}

function foldersAbove(file: string): string[] {
  return file.split('/').map((_, depth, segments) => segments.slice(0, depth).join('/'));
}

/** Reads, with one process, all that is needed to look up these files at these commits. */
export async function readEntries(store: BareRepository, wanted: [commit: string, file: string][]): Promise<Lookup> {
  const askable = wanted.filter(([, file]) => !/[\0\r\n]|^\.\.(\/|$)/.test(file));
  const names = unique(askable.flatMap(([commit, file]) => foldersAbove(file).map((folder) => `${commit}:${folder}`)));
  const objects = await store.objects(names);
  const raw = new Map(names.map((name, i) => [name, objects[i]]));
  const parsed = new Map<string, Map<string, Entry>>();
  const listing = (name: string) =>
    remember(parsed, name, () => {
      const tree = raw.get(name);
      // Its parent lists it, so this is damage and must not pass for a deleted file.
      if (!tree && raw.has(name)) throw new Error(`the cache lacks the tree ${name}`);
      return parseTree(tree ?? Buffer.alloc(0));
    });
  return (commit, file) => {
    let entry: Entry | undefined = entryOf('40000', commit);
    if (!file) return entry;
    const segments = file.split('/');
    for (const [depth, folder] of foldersAbove(file).entries()) {
      entry = entry?.kind === 'folder' ? listing(`${commit}:${folder}`).get(segments[depth] ?? '') : undefined;
    }
    return entry;
  };
}

/** Splits `--raw -z` output into its headers, each with the records under it. */
function parseRaw(output: string): { header: string; records: [fields: string[], file: string][] }[] {
  const groups: ReturnType<typeof parseRaw> = [];
  const tokens = output.split('\0');
  for (let i = 0; i < tokens.length; i++) {
    const token = (tokens[i] ?? '').replace(/^\n/, '');
    if (token.startsWith(':')) groups.at(-1)?.records.push([token.replace(/^:+/, '').split(' '), tokens[++i] ?? '']);
    else if (token) groups.push({ header: token, records: [] });
  }
  return groups;
}

/** For each pair of commits, the files and folders that differ. */
export async function readChanges(store: BareRepository, pairs: [pin: string, tip: string][]): Promise<Change[][]> {
  if (!pairs.length) return [];
  const input = pairs.map(([pin, tip]) => `${tip} ${pin}\n`).join('');
  const output = await store.git(['diff-tree', '--stdin', '--always', '-r', '-t', '-z', '--no-renames'], { input });
  const groups = parseRaw(output);
  if (groups.length !== pairs.length) throw new Error('the cache lacks a commit');
  const entry = (mode = '', id = '') => (ABSENT.test(id) ? undefined : entryOf(mode, id));
  return groups.map(({ records }) =>
    records.map(([[oldMode, newMode, oldId, newId], file]) => ({
      file,
      before: entry(oldMode, oldId),
      after: entry(newMode, newId),
    })),
  );
}

/** Those of `commits` that changed any of `files`, in the order given. */
export async function readRevisions(store: BareRepository, commits: string[], files: string[]): Promise<Revision[]> {
  if (!commits.length || !files.length) return [];
  const input = `${[...commits, '--', ...files.map((file) => file || '.')].join('\n')}\n`;
  const format = ['--raw', '-c', '-z', '--no-renames', '--no-abbrev', '--format=%H %ct %s'];
  const output = await store.git(['log', '--no-walk=unsorted', '--full-history', ...format, '--stdin'], { input });
  return parseRaw(output).map(({ header, records }) => {
    const [sha = '', seconds, ...subject] = header.split(' ');
    const changed = records.map(([fields, file]) => {
      const ids = fields.slice(fields.length >> 1, -1).map((id) => (ABSENT.test(id) ? undefined : id));
      return [file, { before: ids.slice(0, -1), after: ids.at(-1) }] as const;
    });
    const date = dayOf(new Date(Math.min(Number(seconds) || 0, 2 ** 37) * 1000));
    return { sha, subject: subject.join(' '), date, files: new Map(changed) };
  });
}
