import { alignLines } from './align.ts';
import { type Excerpt, linesOf, marginOf, withoutMargin } from './document.ts';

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

function rowsOf(a: string[], b: string[]): Row[] {
  const map = alignLines(a, b);
  const rows: Row[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const mark = map[i] === -1 ? '-' : map[i] === j ? ' ' : '+';
    const text = (mark === '+' ? b[j] : a[i]) ?? '';
    rows.push({ mark, text, before: i, after: j });
    if (mark !== '+') i++;
    if (mark !== '-') j++;
  }
  return rows;
}

const editsIn = (rows: Row[]) => rows.filter(({ mark }) => mark !== ' ').length;

/** Where code was both indented anew and edited, the edit would be lost among all its lines. */
function clearestRows(a: string[], b: string[]): { rows: Row[]; remarks: string[] } {
  const rows = rowsOf(a, b);
  const flush = a.length && b.length && marginOf(a) !== marginOf(b) ? rowsOf(withoutMargin(a), withoutMargin(b)) : [];
  return editsIn(flush) && editsIn(flush) < editsIn(rows)
    ? { rows: flush, remarks: ['\\ The indentation of all lines changed too, and is left out'] }
    : { rows, remarks: [] };
}

/** A unified diff of just these lines, numbered as in their files. One side is missing for code that came or went. */
export function diffOf(before: Excerpt | undefined, after: Excerpt | undefined): string {
  if (before?.document.isBinary || after?.document.isBinary) return 'Binary files differ';
  const { rows, remarks } = clearestRows(before ? linesOf(before) : [], after ? linesOf(after) : []);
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
    const [old, now] = [(before?.span[0] ?? 0) + (hunk[0]?.before ?? 0), (after?.span[0] ?? 0) + (hunk[0]?.after ?? 0)];
    return [`@@ -${old},${count('+')} +${now},${count('-')} @@`, ...shown];
  });
  const rest = lines.length > MOST_LINES ? [`\\ ${lines.length - MOST_LINES} more lines`] : [];
  return [...lines.slice(0, MOST_LINES), ...rest, ...remarks].join('\n');
}
