import { isUtf8 } from 'node:buffer';
import { once } from '../collections.ts';
import { type Origin, recalled } from './recall.ts';
import { languageOf } from './syntax/languages.ts';
import { Syntax } from './syntax/syntax.ts';

/** First and last line, counted from 1. */
export type Span = [first: number, last: number];

export interface Excerpt {
  document: Document;
  span: Span;
}

// Past these a file is generated or minified, and its tree would take a gigabyte. It is compared as plain text.
const MOST_PARSED_CHARACTERS = 4 * 2 ** 20;
const LONGEST_PARSED_LINE = 250_000;

function syntaxOf(document: Document): Syntax | undefined {
  const { file, text, lines } = document;
  const language = languageOf(file);
  const fits = text.length <= MOST_PARSED_CHARACTERS && !document.hasLineOver(LONGEST_PARSED_LINE);
  if (!language || !fits || document.isBinary) return undefined;
  return new Syntax(language, { file, text, lines }, (question, answer) =>
    recalled(question, [document.whole], answer),
  );
}

/** One version of a cited file. Line ends are not text, so it has none but `\n`. */
export class Document {
  readonly text: string;
  readonly lines: string[];
  private readonly trimmed = once(() => this.lines.map((line) => line.trim()));
  private readonly parsed: () => Syntax | undefined;

  constructor(
    readonly file: string,
    text: string,
    readonly origin?: Origin,
  ) {
    const plain = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    const lastLineEnd = /\r?\n?$/.exec(plain.slice(-2))?.[0] ?? '';
    this.text = plain.slice(0, plain.length - lastLineEnd.length);
    this.lines = this.text || text ? this.text.split('\n') : [];
    this.parsed = once(() => syntaxOf(this));
  }

  /** Latin-1 keeps different bytes different, where a lossy UTF-8 would make them equal. */
  static decode(file: string, bytes: Buffer, origin?: Origin): Document {
    return new Document(file, bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1'), origin);
  }

  get isBinary(): boolean {
    return this.text.slice(0, 8000).includes('\0');
  }

  hasLineOver(characters: number): boolean {
    return this.text.length > characters && this.lines.some(({ length }) => length > characters);
  }

  /** The lines without their indentation, by which two versions are lined up. */
  get keys(): string[] {
    return this.trimmed();
  }

  /** Nothing for a file that we have no parser for. Parsing waits until it is asked something. */
  get syntax(): Syntax | undefined {
    return this.parsed();
  }

  /** The same text and lines, with another syntax. */
  readBy(parsed: () => Syntax | undefined): Document {
    return Object.assign(Object.create(Document.prototype), this, { parsed });
  }

  get whole(): Excerpt {
    return this.at([1, this.lines.length]);
  }

  at(span: Span): Excerpt {
    return { document: this, span };
  }
}

export function linesOf({ document, span }: Excerpt): string[] {
  return document.lines.slice(span[0] - 1, span[1]);
}

export function textOf(excerpt: Excerpt): string {
  return linesOf(excerpt).join('\n');
}

/** The indentation of the first line that has text. */
export function marginOf(lines: string[]): string {
  return /^\s*/.exec(lines.find((line) => line.trim()) ?? '')?.[0] ?? '';
}

export function withoutMargin(lines: string[]): string[] {
  const margin = new RegExp(`^\\s{0,${marginOf(lines).length}}`);
  return lines.map((line) => line.replace(margin, ''));
}

export function lengthOf([first, last]: Span): number {
  return last - first + 1;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

export function overlaps(a: Span, b: Span): boolean {
  return a[0] <= b[1] && b[0] <= a[1];
}

export function hull(spans: Span[]): Span {
  return spans.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}

export function withoutBlankEnds({ document, span }: Excerpt): Span {
  let [first, last] = span;
  while (first <= last && !document.keys[first - 1]) first++;
  while (last >= first && !document.keys[last - 1]) last--;
  return [first, last];
}

/** What no formatter changes: the letters, in order, but for the `u` of Python's old strings. */
export function lettersOf(text: string): string {
  return lettersByLine(text).join('');
}

export function lettersByLine(text: string): string[] {
  return text
    .replace(/[^a-zA-Z\u00C0-\uFFFF\n]+|\bu(?=['"])/g, '')
    .toLowerCase()
    .split('\n');
}

export function looksLikeComment(key: string): boolean {
  return /^(\/\/|\/\*|\*|#|$)/.test(key);
}
