// Comments and strings as tokens, line by line.
import type { Node } from 'web-tree-sitter';
import type { Language } from './languages.ts';

/** The words on each line of a comment, marked so that they never equal code. */
export function commentWords(comment: string): string[][] {
  const block = comment.startsWith('/*');
  // `///` and `//!` are documentation and `//go:` is a directive, which are not the same as a remark.
  const mark = /^(\/\/([/!]|go:)|#!)/.exec(comment)?.[0] ?? '//';
  const body = block ? comment.slice(2, -2).replace(/^[ \t]*\*+/gm, '') : comment.replace(/^(\/\/[/!]?|#!?)/, '');
  return body.split('\n').map((line) => (line.match(/\S+/g) ?? []).map((word) => `\0${mark}${word}`));
}

/** What a string says, whichever quotes it has. Nothing if other quotes would change its meaning. */
export function unquoted(source: string, grammar: string): string | undefined {
  const { prefix = '', body } = /^(?<prefix>[a-z]{0,2})("""|'''|"|')(?<body>.*)\2$/is.exec(source)?.groups ?? {};
  if (body === undefined) return undefined;
  // In these two, single quotes switch escapes off.
  if (grammar === 'yaml' || grammar === 'ruby') return /[\\'"]|#[{$@]/.test(body) ? undefined : `"${body}`;
  const kind = [...prefix.toLowerCase().replace('u', '')].sort().join('');
  const plain = kind.includes('r') ? body : body.replace(/\\([\\'"])/g, (all, mark) => (mark === '\\' ? all : mark));
  const fields = /\{\{|\{[^{}\n]*\}/g;
  return `${kind}"${kind.includes('f') ? plain.replace(fields, (field) => field.replace(/'([^'"]*)'/g, '"$1"')) : plain}`;
}

function isDocstring(parent: Node | undefined): boolean {
  if (parent?.type !== 'expression_statement' || parent.childCount !== 1) return false;
  return /^(module|function_definition|class_definition)$/.test((parent.parent?.parent ?? parent.parent)?.type ?? '');
}

/** Python takes a docstring's margin off, so formatters move it. */
function withoutMargin([opening = '', ...rest]: string[]): string[] {
  const margin = rest.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Number.POSITIVE_INFINITY,
  );
  const lines = [opening.replace(/"\s*/, '"'), ...rest.map((line) => line.slice(margin))].map((line) => line.trimEnd());
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

export function literalLines(
  node: Node,
  parent: Node | undefined,
  source: string,
  { free, grammar }: Language,
): string[][] {
  const content = free.includes('quotes') && node.type !== 'string_fragment' ? unquoted(source, grammar) : undefined;
  // `{ 'a': 1 }` is `{ a: 1 }` in JavaScript.
  const isKey =
    /script|tsx/.test(grammar) &&
    /^(pair|property_signature|enum_assignment)$/.test(parent?.type ?? '') &&
    parent?.firstChild?.id === node.id;
  if (isKey && content && /^"[a-z_$][\w$]*$/i.test(content)) return [[content.slice(1)]];
  const lines = (content ?? source).split('\n');
  return (grammar === 'python' && isDocstring(parent) ? withoutMargin(lines) : lines).map((line) => [`\0"${line}`]);
}
