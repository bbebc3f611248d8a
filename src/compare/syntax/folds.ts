// Runs of whole statements that a parse can do without. They are found by their looks, and the parser checks them.
import type { Node } from 'web-tree-sitter';
import { looksLikeComment, type Span } from '../document.ts';
import { linesInside } from './enclosures.ts';
import type { Language } from './languages.ts';
import type { Source } from './trees.ts';

const LITERAL =
  /("""|''')[\s\S]*?(?:\1|$)|\/\*[\s\S]*?(?:\*\/|$)|r#"[\s\S]*?(?:"#|$)|`[^`\\]*(?:\\.[^`\\]*)*`?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|(?:\/\/|# )[^\n]*/gs;
const CONTINUES = /^([^\w@#[$]|(else|elif|elsif|except|finally|catch|rescue|ensure|case|default|when|where|end)\b)/;
/** Belongs to the statement below it. */
const LEADS = /^(@|#?\[|template\b)/;
const CONDITIONAL = /^#\s*(if|el|endif)/;

/** For the first line of each statement, that of the next one in its block, or the line of the block's `}`. */
function nextStatements(source: Source, { free }: Language): Int32Array {
  const ends = free.includes('semicolons') ? /[\w;{})\]"'`:]$/ : /[;{}]$/;
  const inside = linesInside(source, LITERAL, () => true);
  const next = new Int32Array(source.lines.length + 1);
  const top = { indent: 0, holdsStatements: true, latest: 0, led: false };
  const blocks = [top];
  for (let line = 1, above = ';', spaced = false; line < next.length; line++) {
    const text = source.lines[line - 1] ?? '';
    const key = text.trim();
    if (CONDITIONAL.test(key)) for (const block of blocks) block.latest = 0;
    spaced ||= !key;
    if (!key || (!inside[line] && looksLikeComment(key) && !LEADS.test(key))) continue;
    const indent = text.indexOf(key.charAt(0));
    while (indent < (blocks.at(-1) ?? top).indent) {
      const { latest } = blocks.pop() ?? top;
      if (key.startsWith('}') && !inside[line] && indent === blocks.at(-1)?.indent) next[latest] = line;
    }
    if (inside[line]) continue;
    let block = blocks.at(-1) ?? top;
    if (indent > block.indent) {
      block = { indent, holdsStatements: /[{:]$/.test(above), latest: 0, led: false };
      blocks.push(block);
    } else if (above.endsWith('{') && !/^(\}|case\b)/.test(key)) block.latest = 0; // a block that is not indented
    if (block.holdsStatements && !CONTINUES.test(key)) {
      if (!block.led && (spaced || ends.test(above))) [next[block.latest], block.latest] = [line, line];
      block.led = LEADS.test(key);
    }
    [above, spaced] = [key, false];
  }
  return next;
}

/** The longest runs in a stretch that leave its first and last code standing, so that nothing around it can join them. */
export function foldFinder(source: Source, language: Language): (stretch: Span) => Span[] {
  const next = nextStatements(source, language);
  return ([first, last]) => {
    const folds: Span[] = [];
    let line = first;
    while (line < last && looksLikeComment(source.lines[line - 1]?.trim() ?? '')) line++;
    while (++line < last) {
      const start = line;
      for (let to = next[line]; to && to <= last; to = next[line]) line = to;
      if (line > start) folds.push([start, line - 1]);
    }
    return folds;
  };
}

/** Every line keeps its number. */
export function withoutFolds({ file, lines }: Source, folds: Span[]): Source {
  const kept = lines.slice();
  for (const [first, last] of folds) kept.fill('', first - 1, last);
  return { file, text: kept.join('\n'), lines: kept };
}

/** Inside a string or a comment, what was left out may have been its end. */
export function liesInCode(root: Node, [first, last]: Span): boolean {
  const around = root.descendantForPosition({ row: first - 1, column: 0 }, { row: last, column: 0 });
  return !/string|comment|heredoc|text/.test(around?.type ?? '');
}
