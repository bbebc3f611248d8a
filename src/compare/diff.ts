import { alignLines } from './align.ts';
import { type Excerpt, linesOf } from './document.ts';

const CONTEXT = 3;
/** A citation this short is shown whole. */
const SHOWN_WHOLE = 24;
const MOST_LINES = 4000;
const LONGEST_LINE = 1000;

interface Row {
  mark: ' ' | '-' | '+';
  text: string;
  before: number;
  after: number;
}

function rowsOf(before: Excerpt | undefined, after: Excerpt | undefined): Row[] {
  const [a, b] = [before ? linesOf(before) : [], after ? linesOf(after) : []];
  const map = alignLines(a, b);
  const rows: Row[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const mark = map[i] === -1 ? '-' : map[i] === j ? ' ' : '+';
    const text = (mark === '+' ? b[j] : a[i]) ?? '';
    rows.push({ mark, text, before: (before?.span[0] ?? 0) + i, after: (after?.span[0] ?? 0) + j });
    if (mark !== '+') i++;
    if (mark !== '-') j++;
  }
  return rows;
}

/** A unified diff of just these lines, numbered as in their files. One side is missing for code that came or went. */
export function diffOf(before: Excerpt | undefined, after: Excerpt | undefined): string {
  if (before?.document.isBinary || after?.document.isBinary) return 'Binary files differ';
  const rows = rowsOf(before, after);
  const context = rows.length <= SHOWN_WHOLE ? SHOWN_WHOLE : CONTEXT;
  const hunks: [start: number, end: number][] = [];
  for (const [i, { mark }] of rows.entries()) {
    const open = hunks.at(-1);
    if (mark === ' ') continue;
    if (open && i - context <= open[1]) open[1] = i + context + 1;
    else hunks.push([Math.max(0, i - context), i + context + 1]);
  }
  const lines = hunks.flatMap(([start, end]) => {
    const hunk = rows.slice(start, end);
    const count = (absent: string) => hunk.filter(({ mark }) => mark !== absent).length;
    const shown = hunk.map(
      ({ mark, text }) => mark + (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE).toWellFormed()}…` : text),
    );
    return [`@@ -${hunk[0]?.before},${count('+')} +${hunk[0]?.after},${count('-')} @@`, ...shown];
  });
  const rest = lines.length > MOST_LINES ? [`\\ ${lines.length - MOST_LINES} more lines`] : [];
  return [...lines.slice(0, MOST_LINES), ...rest].join('\n');
}
