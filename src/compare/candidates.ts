// Which files are worth fetching for code that left its place, judged by their paths alone.
import { distance } from 'fastest-levenshtein';
import { ranked, unique } from '../collections.ts';
import { familyOf } from './syntax/languages.ts';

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
  const [first, second] = [baseName(a), baseName(b)];
  if (first === second) return 0;
  const [x = '', y = ''] = [first, second].map((name) => name.slice(0, name.lastIndexOf('.') >>> 0).toLowerCase());
  return 0.5 + (x.includes(y) || y.includes(x) ? 0.2 : 0.5) * (distance(x, y) / Math.max(1, x.length, y.length));
}

/** Folders added, dropped or renamed on the way from one path to the other. */
function folderDistance(a: string, b: string): number {
  // One character for each folder, so that an edit distance counts folders.
  const codes = new Map<string, string>();
  const coded = (file: string) =>
    file
      .split('/')
      .slice(0, -1)
      .map((name) => codes.getOrInsertComputed(name, () => String.fromCharCode(codes.size)))
      .join('');
  return distance(coded(a), coded(b));
}

/** The folders between two paths, plus up to 1 for another name. */
export function pathDistance(a: string, b: string): number {
  return folderDistance(a, b) + nameDistance(a, b);
}

interface Measured {
  change: ChangedFile;
  name: number;
  path: number;
}

/** Thousands of files share a few folders, so each folder is measured once. */
function measured(file: string, changes: ChangedFile[]): Measured[] {
  const folders = new Map<string, number>();
  return changes.map((change) => {
    const name = nameDistance(file, change.file);
    const folder = change.file.slice(0, change.file.lastIndexOf('/') + 1);
    return { change, name, path: name + folders.getOrInsertComputed(folder, () => folderDistance(file, folder)) };
  });
}

const best = (list: Measured[], score: (item: Measured) => number, most: number) =>
  ranked(list, score)
    .slice(0, most)
    .map(({ change }) => change);

const families = new WeakMap<ChangedFile[], Map<string, ChangedFile[]>>();

/** The changed files between which and `file` code could move and stay the same. */
function inFamilyOf(file: string, changes: ChangedFile[]): ChangedFile[] {
  const byFamily = families.getOrInsertComputed(changes, () => Map.groupBy(changes, (change) => familyOf(change.file)));
  return byFamily.get(familyOf(file)) ?? [];
}

/** A name with a control character cannot be written into a note. */
const isCitable = (file: string) => !/\p{Cc}|\uFFFD|^\s|\s$/u.test(file);

/** New files that may be what a deleted file became: those with its content, those with a like name, and those nearest to it. */
export function successorCandidates(file: string, id: string, changes: ChangedFile[]): ChangedFile[] {
  const family = new Set(inFamilyOf(file, changes));
  const added = changes.filter(
    (change) => !change.before && (change.after === id || family.has(change)) && isCitable(change.file),
  );
  const nearest = ranked(measured(file, added), ({ path }) => -path);
  const identical = nearest.filter(({ change }) => change.after === id);
  return unique([
    ...best(identical, () => 0, SUCCESSORS),
    ...best(nearest, ({ name }) => -name, SUCCESSORS),
    ...best(nearest, () => 0, SUCCESSORS),
  ]);
}

/** The files that are searched for code that left `file`. New files come first, as most moves make one. */
export function searchCandidates(file: string, changes: ChangedFile[]): { searched: ChangedFile[]; leftOut: number } {
  const all = inFamilyOf(file, changes).filter(
    (change) => change.after && change.file !== file && isCitable(change.file),
  );
  const score = ({ change, path, name }: Measured) => (change.before ? 0 : 2) - path - 4 * name;
  return { searched: best(measured(file, all), score, SEARCHED), leftOut: Math.max(0, all.length - SEARCHED) };
}

/** What a file may have been at the pin, other than `cited`: itself, or for a new file a deleted one. */
export function predecessorCandidates(change: ChangedFile, cited: string, changes: ChangedFile[]): ChangedFile[] {
  if (change.before) return [change];
  const deleted = inFamilyOf(change.file, changes).filter((other) => !other.after && other.file !== cited);
  const score = ({ change: other, path, name }: Measured) =>
    (other.before === change.after ? 100 : 0) - path - 8 * name;
  return best(measured(change.file, deleted), score, PREDECESSORS);
}
