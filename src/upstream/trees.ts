// What files there are, and which changed. Trees are all that these read, so they never touch the network.

import { posix } from 'node:path';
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

/** Finds a tree's entries by name. Most are never asked for, so only their places are noted. */
function parseTree(tree: Buffer): (name: string) => Entry | undefined {
  const text = tree.toString('latin1');
  const starts = new Map<string, number>();
  for (let at = 0; at < text.length;) {
    const end = text.indexOf('\0', at);
    starts.set(text.slice(text.indexOf(' ', at) + 1, end), at);
    at = end + 1 + ID_BYTES;
  }
  return (name) => {
    const at = starts.get(Buffer.from(name).toString('latin1'));
    if (at === undefined) return undefined;
    const id = text.indexOf('\0', at) + 1;
    return entryOf(text.slice(at, text.indexOf(' ', at)), tree.toString('hex', id, id + ID_BYTES));
  };
}

const folderOf = (file: string) => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** Reads, with one process, all that is needed to look up these files at these commits. */
export async function readEntries(store: BareRepository, wanted: [commit: string, file: string][]): Promise<Lookup> {
  const folders = new Set<string>();
  for (const [commit, file] of wanted.filter(([, file]) => !/[\0\r\n]|^\.\.(\/|$)/.test(file))) {
    for (let folder = folderOf(file); !folders.has(`${commit}:${folder}`); folder = folderOf(folder))
      folders.add(`${commit}:${folder}`);
  }
  const names = [...folders];
  const objects = await store.objects(names);
  const raw = new Map(names.map((name, i) => [name, objects[i]]));
  const parsed = new Map<string, ReturnType<typeof parseTree>>();
  const listing = (name: string) =>
    parsed.getOrInsertComputed(name, () => {
      const tree = raw.get(name);
      // Its parent lists it, so this is damage and must not pass for a deleted file.
      if (!tree && raw.has(name)) throw new Error(`the cache lacks the tree ${name}`);
      return parseTree(tree ?? Buffer.alloc(0));
    });
  const entries = new Map<string, Entry | undefined>();
  const lookup: Lookup = (commit, file) =>
    entries.getOrInsertComputed(`${commit}:${file}`, () => {
      if (!file) return entryOf('40000', commit);
      const folder = folderOf(file);
      const name = posix.basename(file);
      return lookup(commit, folder)?.kind === 'folder' ? listing(`${commit}:${folder}`)(name) : undefined;
    });
  return lookup;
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
