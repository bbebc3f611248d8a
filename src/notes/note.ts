/** One source of a note, with its values as written. */
export interface Source {
  url: string;
  commit?: string;
  path?: string;
  title?: string;
  date?: string;
  /** Where it starts in the note. */
  line: number;
  /** A comment beside the link marks it as history. */
  frozen?: boolean;
}

export interface Note {
  file: string;
  id: string;
  /** `links` is plain Markdown, whose permalinks each stand alone. */
  kind: 'note' | 'links';
  bytes: Buffer;
  title?: string;
  summary?: string;
  status?: string;
  lastVerified?: string;
  sources: Source[];
  /** The inline code spans of its prose. */
  quotes: string[];
  /** Why it could not be read. */
  problem?: string;
}

/** Where a source is now. */
export interface Repin {
  /** Which source of the note. */
  index: number;
  commit: string;
  path: string;
  /** The first target's file and the lines cited in it, which is all that a permalink can name. */
  file: string;
  ranges: [number, number][];
}

export interface NoteEdit {
  status?: string;
  /** The day of the comparison: the new `lastVerified`, and the `date` of each re-pinned source. */
  verified?: string;
  repins: Repin[];
  today: string;
}

export class NoteError extends Error {
  constructor(line: number, cause: string) {
    super(`line ${line}: ${cause}`);
  }
}
