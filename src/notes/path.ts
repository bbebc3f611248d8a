import { unique } from '../collections.ts';
import { applySplices, type Splice } from './splice.ts';

type Lines = [number, number];

/** A stretch of a `path`. */
export interface Piece {
  text: string;
  start: number;
  end: number;
}

/** One file of a `path`, and what follows its colon, split at commas. */
export interface Part {
  file: string;
  written: Piece;
  selectors: Piece[];
}

const RANGE = /^L?(\d+)(?:C\d+)?(?:\s*(?:[-‐‑‒–—−]|\.\.)\s*L?(\d+)(?:C\d+)?)?$/;
/** A file's name is looked for over this many marks (`,`, `:` or `#`), which it may itself hold. */
const MARKS_IN_A_NAME = 6;

export function parseRange(selector: string): Lines | undefined {
  const match = RANGE.exec(selector);
  return match ? [Number(match[1]), Number(match[2] ?? match[1])] : undefined;
}

function piece(path: string, start: number, end: number): Piece {
  const raw = path.slice(start, end);
  const text = raw.trim();
  const from = start + raw.length - raw.trimStart().length;
  return { text, start: from, end: from + text.length };
}

/** The names in git that a written file may mean, the most literal first. The root is the empty name. */
function spellings(written: string): string[] {
  const tidy = (name: string) =>
    name
      .split('/')
      .filter((segment) => segment && segment !== '.')
      .join('/');
  const forms = [written, written.replaceAll('\\', '/'), written.normalize('NFC'), written.normalize('NFD')];
  return unique(unique(forms).map(tidy));
}

/** The stretches from `start` that could be a file's name, longest first. */
function namesFrom(path: string, start: number): Piece[] {
  const ends = Array.from(path.slice(start).matchAll(/[,:#]|$/g), (mark) => start + mark.index);
  return ends
    .slice(0, MARKS_IN_A_NAME + 1)
    .map((end) => piece(path, start, end))
    .filter(({ text }) => text)
    .reverse();
}

/** Every file that `path` could name, whichever way it splits. */
export function possibleFiles(path: string): string[] {
  const starts = [0, ...Array.from(path.matchAll(/,/g), (comma) => comma.index + 1)];
  return unique(starts.flatMap((start) => namesFrom(path, start)).flatMap(({ text }) => spellings(text)));
}

/** Splits a `path` by what exists at the pin. `missing` is the first file that does not. */
export function splitPath(
  path: string,
  kindOf: (file: string) => 'file' | 'folder' | undefined,
): Part[] | { missing: string } {
  const partAt = (start: number): Part | undefined => {
    for (const written of namesFrom(path, start)) {
      const file = spellings(written.text).find(kindOf);
      if (file !== undefined) return { file, written, selectors: [] };
    }
    return undefined;
  };
  const nextComma = (from: number) => (path.includes(',', from) ? path.indexOf(',', from) : path.length);
  const parts: Part[] = [];
  for (let at = 0; at < path.length && path.slice(at).trim();) {
    const current = parts.at(-1);
    const next = partAt(at);
    // After a selector, a bare word is one more selector, even if a folder has that name.
    const isWord = next && kindOf(next.file) === 'folder' && !next.written.text.includes('/');
    const isLine = parseRange(piece(path, at, nextComma(at)).text);
    if (current?.selectors.length && (!next || isWord || isLine)) {
      const selector = piece(path, at, nextComma(at));
      if (selector.text) current.selectors.push(selector);
      at = nextComma(at) + 1;
      continue;
    }
    if (!next) return { missing: namesFrom(path, at).at(-1)?.text ?? path };
    parts.push(next);
    const end = nextComma(next.written.end);
    const mark = /^\s*(::?|#)/.exec(path.slice(next.written.end, end))?.[0];
    const selector = piece(path, next.written.end + (mark?.length ?? 0), end);
    if (mark && selector.text) next.selectors.push(selector);
    at = end + 1;
  }
  return parts.length ? parts : { missing: path };
}

/** Where one target of a `path` is now. `lines` or `name` is set only if its selector must change. */
export interface Relocation {
  part: Part;
  selector?: Piece;
  file: string;
  lines?: Lines;
  name?: string;
}

function respelled({ selector, lines, name }: Relocation): string {
  const old = selector?.text ?? '';
  if (!lines) return name ?? old;
  const prefix = old.startsWith('L') ? 'L' : '';
  const dash = /\d(?:C\d+)?(\s*[^\dC\s]+\s*L?)\d/.exec(old)?.[1];
  return `${prefix}${lines[0]}${lines[0] === lines[1] && !dash ? '' : `${dash ?? `-${prefix}`}${lines[1]}`}`;
}

/** `path` with its targets where they are now, in the spelling that it had. */
export function relocatedPath(path: string, relocations: Relocation[]): string {
  const splices = relocations.flatMap((now, i): Splice[] => {
    const { part, selector } = now;
    const previous = relocations[i - 1]?.part === part ? relocations[i - 1] : undefined;
    const own = selector ? [{ ...selector, text: respelled(now) }] : [];
    if (!previous) return now.file === part.file ? own : [{ ...part.written, text: now.file }, ...own];
    if (now.file === previous.file || !selector || !previous.selector) return own;
    const mark = path.slice(part.written.end, part.selectors[0]?.start);
    return [{ start: previous.selector.end, end: selector.start, text: `, ${now.file}${mark}` }, ...own];
  });
  return applySplices(path, splices);
}
