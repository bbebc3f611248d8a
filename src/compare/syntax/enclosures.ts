// Comments and strings, found by their delimiters alone, where there is no parser to ask.
import { type Delimiters, delimitersOf } from './delimiters.ts';
import type { Source } from './trees.ts';

export type State = 'code' | 'comment' | 'string';

/** For each line that starts inside a match, what `meaningOf` makes of that match. */
export function linesInside<T>(
  { text, lines }: Source,
  pattern: RegExp,
  meaningOf: (match: RegExpExecArray) => T,
): (T | undefined)[] {
  const inside = new Array<T | undefined>(lines.length + 2);
  let [line, next] = [1, (lines[0]?.length ?? 0) + 1];
  for (const match of text.matchAll(pattern)) {
    for (; next < match.index + match[0].length; next += (lines[line++]?.length ?? 0) + 1)
      if (next > match.index) inside[line + 1] = meaningOf(match);
  }
  return inside;
}

function statesOf(source: Source, { comments, strings }: Delimiters): (State | undefined)[] {
  const pattern = new RegExp(`(?<comment>${comments.join('|') || '(?!)'})|${strings.join('|') || '(?!)'}`, 'gm');
  // Only what is never closed reaches past the added line end. Such an opening was something else, like a glob.
  const text = `${source.text}\n`;
  return linesInside({ file: source.file, lines: source.lines, text }, pattern, ({ index, 0: match, groups }) =>
    index + match.length === text.length ? 'code' : groups?.comment ? 'comment' : 'string',
  );
}

const known = new WeakMap<Source['lines'], (State | undefined)[]>();

/** Whether a line starts inside a comment or a string. */
export function delimitedStateAt(source: Source, line: number): State {
  return known.getOrInsertComputed(source.lines, () => statesOf(source, delimitersOf(source)))[line] ?? 'code';
}
