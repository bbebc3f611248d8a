import type { Node } from 'web-tree-sitter';
import type { Span } from '../document.ts';
import type { Language } from './languages.ts';

export interface Definition {
  /** From the outermost container inwards, as `['Gate', 'ask']`. */
  path: string[];
  name: string;
  kind: 'function' | 'container' | 'value' | 'section';
  /** With decorators and attributes, without the comment above. */
  span: Span;
  /** The line that holds its name. */
  line: number;
  /** Inside a function. */
  local: boolean;
}

const NAME_FIELDS = ['name', 'declarator', 'left', 'key'];
const SCOPED = /^(qualified_identifier|scope_resolution|nested_identifier|member_expression|attribute)$/;
const LEADS_TO_NAME = /identifier$|^(type|string|variable_declaration|variable_declarator|\w+_declarator)$/;
const KINDS = { functions: 'function', containers: 'container', values: 'value' } as const;
/** On a longer line, as in a minified file, only the first definition counts: each would cite the whole line. */
const LONGEST_SHARED_LINE = 2000;

/** The parts of the name that a node defines; several for `Pool::take`, none for a pattern. */
function nameOf(node: Node): string[] {
  if (SCOPED.test(node.type))
    return node.text
      .replace(/<.*>|\s/gs, '')
      .split(/::|\./)
      .filter(Boolean);
  if (node.type === 'string') return [node.text.slice(1, -1)];
  if (!node.namedChildCount || node.type.endsWith('_name')) return [node.text.replace(/^#/, '')];
  if (/(list|tuple|array|object)_pattern|pattern_list|subscript|computed/.test(node.type)) return [];
  for (const field of NAME_FIELDS) {
    const child = node.childForFieldName(field);
    if (child) return nameOf(child);
  }
  const { namedChildren } = node;
  const child =
    (/impl_item|_type$/.test(node.type) && node.childForFieldName('type')) ||
    namedChildren.find(({ type }) => type === 'variable_declarator') ||
    namedChildren.find(({ type }) => LEADS_TO_NAME.test(type));
  return child ? nameOf(child) : [];
}

function definedName(node: Node, type: string): string[] {
  // `struct pool *p` uses a type, and `struct { … }` defines no name.
  if (type.endsWith('_specifier') && !(node.childForFieldName('body') && node.childForFieldName('name'))) return [];
  const receiver = type === 'method_declaration' ? node.childForFieldName('receiver') : null;
  const owner = receiver?.descendantsOfType('type_identifier')[0]?.text;
  return owner ? [owner, ...nameOf(node)] : nameOf(node);
}

function lastLineOf({ startPosition, endPosition }: Node): number {
  return endPosition.column === 0 && endPosition.row > startPosition.row ? endPosition.row : endPosition.row + 1;
}

/** A parser that stumbled may end a definition early, so what is indented below it is taken in. */
function pastIndented([first, last]: Span, lines: string[]): Span {
  const indentOf = (line: number) => lines[line - 1]?.search(/\S/) ?? 0;
  const indent = indentOf(first);
  let end = last;
  for (let line = last + 1; line <= lines.length; line++) {
    if (indentOf(line) < 0) continue;
    const bracket = indentOf(line) === indent && /^\s*([{})\]]|end\b)/.test(lines[line - 1] ?? '');
    if (indentOf(line) <= indent && !bracket) break;
    end = line;
  }
  return [first, end];
}

export function findDefinitions(root: Node, { roles }: Language, lines: string[], variables: boolean): Definition[] {
  const types = [...roles]
    .filter(([, role]) => role in KINDS || role === 'closures' || role === 'attributes')
    .map(([type]) => type);
  const nodes = root.descendantsOfType(types).filter((node) => node.isNamed);
  const { hasError } = root;
  const hasWrappers = [...roles.values()].includes('wrappers');
  const definitions: Definition[] = [];
  const open: { end: number; path: string[]; local: boolean }[] = [];
  let attributeSeen = false;

  function spanOf(node: Node): Span {
    let outer = node;
    for (
      let above = hasWrappers ? node.parent : null;
      above && roles.get(above.type) === 'wrappers';
      above = above.parent
    )
      outer = above;
    let first = outer.startPosition.row + 1;
    for (let above = attributeSeen ? outer.previousNamedSibling : null; above; above = above.previousNamedSibling) {
      if (roles.get(above.type) === 'attributes') first = above.startPosition.row + 1;
      else if (!above.type.includes('comment')) break;
    }
    const span: Span = [first, Math.min(lines.length, lastLineOf(outer))];
    return hasError ? pastIndented(span, lines) : span;
  }

  for (const [i, node] of nodes.entries()) {
    while (node.startIndex >= (open.at(-1)?.end ?? Number.POSITIVE_INFINITY)) open.pop();
    const { path: outer = [], local = false } = open.at(-1) ?? {};
    const { type, endIndex: end } = node;
    const role = roles.get(type);
    if (role === 'closures') open.push({ end, path: outer, local: true });
    attributeSeen ||= role === 'attributes';
    if (role !== 'functions' && role !== 'containers' && role !== 'values') continue;
    const next = nodes[i + 1];
    const holdsFunction = role === 'values' && next && roles.get(next.type) === 'closures' && next.endIndex === end;
    const kind = holdsFunction ? 'function' : KINDS[role];
    if (kind === 'value' && local && !variables) continue;
    const { row } = node.startPosition;
    if ((lines[row]?.length ?? 0) > LONGEST_SHARED_LINE && definitions.at(-1)?.line === row + 1) continue;
    const parts = definedName(node, type);
    const name = parts.at(-1);
    if (!name) continue;
    const path = [...outer, ...parts];
    const span = spanOf(node);
    const line = (node.childForFieldName('name')?.startPosition.row ?? row) + 1;
    definitions.push({ path, name, kind, span, line, local });
    open.push({ end, path, local: local || kind === 'function' });
  }
  return definitions;
}
