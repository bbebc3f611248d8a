// Code as a list of tokens from which all that a formatter may change has been taken out.
import type { Node } from 'web-tree-sitter';
import type { Span } from '../document.ts';
import { lastLineOf } from './definitions.ts';
import type { Language } from './languages.ts';
import { commentWords, literalLines } from './literals.ts';
import { isContinuedSpace, macroTokens } from './macros.ts';
import { startsKotlinStatement } from './misparsed.ts';
import { isOptional, isTransparent, shapeOf, spellingOf } from './optional.ts';

export interface Token {
  text: string;
  line: number;
  /** The nodes that end and begin between the token before and this one. */
  shape: string;
  endsStatement: boolean;
  /** In a stretch that did not parse. */
  faulty: boolean;
}

export function literalKind(type: string, { roles }: Language): 'comment' | 'string' | undefined {
  if (type.endsWith('comment')) return 'comment';
  const isString = /^(\w+_)?(string|string_literal|string_expression|char(acter)?_literal|text_block)$/.test(type);
  return (isString && type !== 'concatenated_string' && type !== 'info_string') || roles.get(type) === 'verbatim'
    ? 'string'
    : undefined;
}

/** Deeper trees are not compared by their tokens, which keeps the stack safe. */
const DEEPEST = 1000;
const STATEMENT = /(statement|declaration|^preproc_(def|function_def|call))$/;

export function tokensIn(root: Node, language: Language, text: string, [first, last]: Span): Token[] {
  const tokens: Token[] = [];
  let shape = '';
  let lastCode: Token | undefined;

  function emit(word: string, row: number, faulty: boolean, isComment = false): void {
    // A comment takes no part in the shape: parsers hang it wherever they like.
    const token = { text: word, line: row + 1, shape: isComment ? '' : shape, endsStatement: false, faulty };
    if (token.line >= first && token.line <= last) tokens.push(token);
    if (!isComment) [shape, lastCode] = ['', token];
  }

  function emitLines(lines: string[][], row: number, faulty: boolean, isComment = false): void {
    for (const [i, words] of lines.entries()) for (const word of words) emit(word, row + i, faulty, isComment);
  }

  /** In JSX, a space beside an element is text, unless it holds a line break or stands between two words. */
  function emitJsxSpace(previous: Node | undefined, child: Node): void {
    if (!previous || (previous.type === 'jsx_text' && child.type === 'jsx_text')) return;
    const gap = text.slice(
      previous.startIndex + previous.text.trimEnd().length,
      child.endIndex - child.text.trimStart().length,
    );
    if (gap && !gap.includes('\n')) emit(' ', child.startPosition.row, false);
  }

  function visitChildren(node: Node, type: string, transparent: boolean, faulty: boolean, depth: number): void {
    const children = type === 'jsx_element' ? node.children.filter((child) => child.text.trim()) : node.children;

    let [at, row] = [node.startIndex, node.startPosition.row];
    // Some grammars leave text out of their nodes.
    const emitGap = (end: number) => {
      const gap = text.slice(at, end);
      if (!gap.trim() || (type.startsWith('preproc_') && isContinuedSpace(gap))) return;
      for (const [i, line] of gap.split('\n').entries()) if (line.trim()) emit(line.trim(), row + i, faulty);
    };
    for (const [i, child] of children.entries()) {
      if (child.startIndex > at) emitGap(child.startIndex);
      if (child.startPosition.row >= last) return;
      if (language.grammar === 'kotlin' && child.startPosition.row > row && startsKotlinStatement(child, node))
        shape += ';';
      [at, row] = [child.endIndex, child.endPosition.row];
      if (row + 1 < first) continue;
      if (type === 'jsx_element') emitJsxSpace(children[i - 1], child);
      if (child.isMissing) emit('', row, true);
      else if (!isOptional({ parent: node, children, index: i, transparent }, language))
        visit(child, node, faulty, depth + 1);
    }
    emitGap(node.endIndex);
  }

  function visit(node: Node, parent: Node | undefined, inError: boolean, depth: number): void {
    const { type } = node;
    const { row } = node.startPosition;
    const faulty = inError || type === 'ERROR';
    const source = () => text.slice(node.startIndex, node.endIndex);
    const literal = node.isNamed && type !== 'template_string' ? literalKind(type, language) : undefined;
    if (depth > DEEPEST) emit('', Math.max(row, first - 1), true);
    else if (literal === 'comment') emitLines(commentWords(source()), row, faulty, true);
    else if (type === 'jsx_expression' && /^\{(" "|' ')\}$/.test(source())) emit(' ', row, faulty);
    else if (literal || type === 'string_fragment')
      emitLines(literalLines(node, parent, source(), language), row, faulty || node.hasError);
    else if (type === 'preproc_arg') emitLines(macroTokens(source()), row, faulty);
    else if (language.roles.get(type) === 'prose')
      emitLines(
        source()
          .split('\n')
          .map((line) => line.match(/(?:`[^`]*`|[^ \t])+/g) ?? []),
        row,
        faulty,
      );
    else if (!node.childCount)
      emitLines(
        spellingOf(node, parent, source(), language)
          .split('\n')
          .map((line) => (line.trim() ? [line] : [])),
        row,
        faulty,
      );
    else {
      const transparent = isTransparent(node, parent, language);
      if (!transparent) shape += `(${shapeOf(type)}`;
      visitChildren(node, type, transparent, faulty, depth);
      if (!transparent) shape += ')';
      if (lastCode && STATEMENT.test(type) && lastLineOf(node) <= last) lastCode.endsStatement = true;
    }
  }

  visit(root, undefined, false, 0);
  return tokens;
}
