// A parser that stumbled may cut a definition short, and a change in the rest would pass. The layout says how far it goes.
import { once } from '../../collections.ts';
import type { Span } from '../document.ts';

const BRACKET = /^([{})\]]|end\b)/;
const CLOSES = /^\s*(\}[;,]?|end)\s*(\/\/.*)?$/;
const NOT_CODE = /(?<!\\)"[^"\\]*(\\.[^"\\]*)*"|'.'|\/\/.*/g;
/** Directives, labels and comments stand wherever they like. */
const OUT_OF_LINE = /^(#|\/[/*]|\w+:(?!:))/;
/** A Kotlin class goes on with its constructor, which some styles do not indent. */
const CONSTRUCTOR = /^([ \t]*@.*\n)*[ \t]*((@\S+|public|protected|private|internal) )*constructor\b/;
const LINES_TO_A_CONSTRUCTOR = 5;
/** An annotation or a template's parameters with nothing after them, or the start of several lines of one. */
const LEADS = /^(@[\w.:]+(\((.*\))?)?|template ?<.*>)$/;
const DEFINES = /^[^"]*\b(fun|func|val|var|let|class)\s/;

const indentOf = (text = '') => text.search(/\S/);

/** How many braces are open after each line. Of the branches of an `#if`, the last counts. */
function braceDepths(lines: string[]): Int32Array {
  const depths = new Int32Array(lines.length + 1);
  const atConditions: number[] = [];
  const isInMacro = (i: number) => lines[i]?.endsWith('\\') || lines[i - 1]?.endsWith('\\');
  let depth = 0;
  for (const [i, line] of lines.entries()) {
    const directive = /^\s*#\s*(if|el|endif|)/.exec(line)?.[1];
    if (directive === 'if') atConditions.push(depth);
    else if (directive === 'el') depth = atConditions.at(-1) ?? depth;
    else if (directive === 'endif') atConditions.pop();
    else if (directive === undefined && /[{}]/.test(line) && !isInMacro(i)) {
      const code = line.replace(NOT_CODE, '');
      depth += code.split('{').length - code.split('}').length;
    }
    depths[i + 1] = depth;
  }
  return depths;
}

function lastLine([first, last]: Span, lines: string[], depths: Int32Array): number {
  const indent = indentOf(lines[first - 1]);
  const closes = (line: number) => indentOf(lines[line - 1]) === indent && CLOSES.test(lines[line - 1] ?? '');
  const isOpenAfter = (line: number) => (depths[line] ?? 0) > (depths[first - 1] ?? 0);
  const startsConstructor = (line: number) =>
    line <= last + LINES_TO_A_CONSTRUCTOR &&
    /\bclass /.test(lines[last - 1] ?? '') &&
    CONSTRUCTOR.test(lines.slice(line - 1, last + LINES_TO_A_CONSTRUCTOR).join('\n'));
  let end = last;
  if (/^\s*#\s*define\b/.test(lines[first - 1] ?? '')) {
    while (end < lines.length && lines[end - 1]?.endsWith('\\')) end++;
    return end;
  }
  for (let line = last + 1; line <= lines.length; line++) {
    const [depth, key] = [indentOf(lines[line - 1]), lines[line - 1]?.trim()];
    if (!key) continue;
    if (depth <= indent && closes(end)) break;
    if (depth > indent || (depth === indent && (BRACKET.test(key) || startsConstructor(line)))) end = line;
    else if (!(isOpenAfter(end) && OUT_OF_LINE.test(key))) break;
  }
  // What is in a namespace is not indented, so nothing tells where one that is still open ends.
  return isOpenAfter(end) && /^\s*namespace\b/.test(lines[first - 1] ?? '') ? lines.length : end;
}

function firstLine(first: number, lines: string[]): number {
  const indent = indentOf(lines[first - 1]);
  let start = first;
  for (let line = first - 1, inArguments = false; line > 0; line--) {
    const [depth, key] = [indentOf(lines[line - 1]), lines[line - 1]?.trim() ?? ''];
    if (inArguments && depth > indent) continue;
    if (depth !== indent) break;
    if (LEADS.test(key) && !DEFINES.test(key)) start = line;
    else if (inArguments || key !== ')') break;
    inArguments = key === ')';
  }
  return start;
}

/** A function from a definition's lines as parsed to those that it has by their layout. */
export function byLayoutOf(lines: string[]): (span: Span) => Span {
  const depths = once(() => braceDepths(lines));
  return (span) => [firstLine(span[0], lines), lastLine(span, lines, depths())];
}
