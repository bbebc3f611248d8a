// Where statements begin, by the looks of the lines alone. It is a guess, which `folds.ts` has the parser check.
import { looksLikeComment, type Span } from '../document.ts';
import type { Language } from './languages.ts';
import type { Source } from './trees.ts';

export interface Statements {
  /** For the first line of each, that of the next one in its block, or the line of the block's `}`. */
  next: Int32Array;
  /** From the line that opens a function's body to its last, in the order of the text. */
  bodies: Span[];
}

interface Block {
  indent: number;
  holdsStatements: boolean;
  /** Where its latest statement began, and the latest line that continues no other. */
  latest: number;
  head: string;
  body?: Span;
}

const LITERAL = new RegExp(
  [
    /("""|''').*?(?:\1|$)/,
    /\/\*.*?(?:\*\/|$)/,
    /r#".*?(?:"#|$)/,
    /`[^`\\]*(?:\\.[^`\\]*)*`?/,
    /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/,
    /'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/,
    /(?:\/\/|# )[^\n]*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);
const CONTINUES = /^([^\w@#[$]|(else|elif|elsif|except|finally|catch|rescue|ensure|case|default|when|where|end)\b)/;
/** Belongs to the statement below it. */
const LEADS = /^(@|#?\[|template\b)/;
const CONDITIONAL = /^#\s*(if|el|endif)/;
const NO_FUNCTION =
  /^(if|for|foreach|while|switch|match|with|try|using|async (for|with))\b|\b(class|struct|impl|interface|enum|trait|record|new)\b/;

function opensFunction(head: string, opening: string): boolean {
  return /(=> *|\)[^(){}=]*)[{:]$/.test(opening.slice(-200)) && !NO_FUNCTION.test(head);
}

/** Whether each line starts inside what looks like a string or a comment. */
function insideLiterals({ text, lines }: Source): Uint8Array {
  const inside = new Uint8Array(lines.length + 1);
  let [line, next] = [1, (lines[0]?.length ?? 0) + 1];
  for (const { index, 0: literal } of text.matchAll(LITERAL)) {
    for (; next < index + literal.length; next += (lines[line++]?.length ?? 0) + 1)
      inside[line + 1] = Number(next > index);
  }
  return inside;
}

export function findStatements(source: Source, { free, grammar, indented }: Language): Statements {
  const next = new Int32Array(source.lines.length + 1);
  const bodies: Span[] = [];
  if (indented && grammar !== 'python') return { next, bodies };
  const ends = free.includes('semicolons') ? /[\w;{})\]"'`:]/ : /[;{}]/;
  const inside = insideLiterals(source);
  const top: Block = { indent: 0, holdsStatements: true, latest: 0, head: '' };
  const blocks = [top];
  const innermost = () => blocks.at(-1) ?? top;
  // The code above, and its line. A lone `{` counts as the end of the line before it.
  let [above, aboveAt] = [';', 0];
  for (let line = 1, spaced = false; line < next.length; line++) {
    const text = source.lines[line - 1] ?? '';
    const key = text.trim();
    if (CONDITIONAL.test(key)) for (const block of blocks) block.latest = 0;
    spaced ||= !key;
    if (!key || (!inside[line] && looksLikeComment(key) && !LEADS.test(key))) continue;
    const indent = text.indexOf(key.charAt(0));
    while (indent < innermost().indent) {
      const { latest, body } = blocks.pop() ?? top;
      const closes = key.startsWith('}') && !inside[line] && indent === innermost().indent;
      if (closes) next[latest] = line;
      if (body) body[1] = closes ? line : aboveAt;
    }
    if (inside[line]) continue;
    if (indent > innermost().indent) {
      const body: Span | undefined = opensFunction(innermost().head, above)
        ? [aboveAt, source.lines.length]
        : undefined;
      if (body) bodies.push(body);
      blocks.push({ indent, holdsStatements: '{:'.includes(above.slice(-1)), latest: 0, head: '', body });
    } else if (above.endsWith('{') && !/^(\}|case\b)/.test(key)) innermost().latest = 0; // a block that is not indented
    if (!CONTINUES.test(key)) {
      const block = innermost();
      if (block.holdsStatements && !LEADS.test(block.head) && (spaced || ends.test(above.slice(-1)))) {
        next[block.latest] = line;
        block.latest = line;
      }
      block.head = key;
    }
    above = key === '{' ? above + key : key;
    aboveAt = line;
    spaced = false;
  }
  return { next, bodies };
}
