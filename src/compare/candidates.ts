// Which files are worth fetching for code that left its place, judged by their paths alone.
import { distance } from 'fastest-levenshtein';
import { ranked, unique } from '../collections.ts';
import { sameFamily } from './syntax/languages.ts';

/** A file that differs between the pin and the latest commit, with the id of its content at each. */
export interface ChangedFile {
  file: string;
  before?: string;
  after?: string;
}

const SUCCESSORS = 10;
const SEARCHED = 200;
const PREDECESSORS = 4;

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

function nameDistance(a: string, b: string): number {
  const stem = (file: string) =>
    baseName(file)
      .replace(/\.[^.]*$/, '')
      .toLowerCase();
  const [x, y] = [stem(a), stem(b)];
  if (baseName(a) === baseName(b)) return 0;
  return 0.5 + (x.includes(y) || y.includes(x) ? 0.2 : 0.5) * (distance(x, y) / Math.max(1, x.length, y.length));
}

/** Folders added, dropped or renamed on the way from one path to the other, plus up to 1 for another name. */
export function pathDistance(a: string, b: string): number {
  const codes = new Map<string, string>();
  const folders = (file: string) =>
    file
      .split('/')
      .slice(0, -1)
      .map((name) => codes.get(name) ?? codes.set(name, String.fromCharCode(codes.size)).get(name))
      .join('');
  return distance(folders(a), folders(b)) + nameDistance(a, b);
}

/** A name with a control character cannot be written into a note. */
const isCitable = (file: string) => !/\p{Cc}|\uFFFD|^\s|\s$/u.test(file);

/** New files that may be what a deleted file became: those with its content, those with a like name, and those nearest to it. */
export function successorCandidates(file: string, id: string, changes: ChangedFile[]): ChangedFile[] {
  const added = changes.filter(
    (change) => !change.before && (change.after === id || sameFamily(file, change.file)) && isCitable(change.file),
  );
  const nearest = ranked(added, (change) => -pathDistance(file, change.file));
  const byName = ranked(nearest, (change) => -nameDistance(file, change.file));
  return unique(
    [nearest.filter((change) => change.after === id), byName, nearest].flatMap((list) => list.slice(0, SUCCESSORS)),
  );
}

/** The files that are searched for code that left `file`. New files come first, as most moves make one. */
export function searchCandidates(file: string, changes: ChangedFile[]): { searched: ChangedFile[]; leftOut: number } {
  const all = changes.filter(
    (change) => change.after && change.file !== file && sameFamily(file, change.file) && isCitable(change.file),
  );
  const score = ({ file: other, before }: ChangedFile) =>
    (before ? 0 : 2) - pathDistance(file, other) - 4 * nameDistance(file, other);
  return { searched: ranked(all, score).slice(0, SEARCHED), leftOut: Math.max(0, all.length - SEARCHED) };
}

/** What a file may have been at the pin, other than `cited`: itself, or for a new file a deleted one. */
export function predecessorCandidates(change: ChangedFile, cited: string, changes: ChangedFile[]): ChangedFile[] {
  if (change.before) return [change];
  const deleted = changes.filter(
    (other) => !other.after && other.file !== cited && sameFamily(change.file, other.file),
  );
  const score = (other: ChangedFile) =>
    (other.before === change.after ? 100 : 0) -
    pathDistance(change.file, other.file) -
    8 * nameDistance(change.file, other.file);
  return ranked(deleted, score).slice(0, PREDECESSORS);
}
