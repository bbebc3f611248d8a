import type { Node } from 'web-tree-sitter';
import type { Span } from '../document.ts';
import type { Language } from './languages.ts';
import { byLayoutOf } from './layout.ts';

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

export function lastLineOf({ startPosition, endPosition }: Node): number {
  return endPosition.column === 0 && endPosition.row > startPosition.row ? endPosition.row : endPosition.row + 1;
}

/** For each line that opens a heredoc, the line that ends it. Its text is no part of the statement's node. */
function heredocEnds(root: Node, { roles }: Language): Map<number, number> {
  const bodies = roles.has('heredoc_body') ? root.descendantsOfType('heredoc_body') : [];
  return new Map(bodies.map((body) => [body.startPosition.row + 1, lastLineOf(body)]));
}

export function findDefinitions(root: Node, language: Language, lines: string[], variables: boolean): Definition[] {
  const { roles, stumbles } = language;
  const types = [...roles]
    .filter(([, role]) => role in KINDS || role === 'closures' || role === 'attributes')
    .map(([type]) => type);
  const nodes = root.descendantsOfType(types).filter((node) => node.isNamed);
  const { hasError } = root;
  const hasWrappers = [...roles.values()].includes('wrappers');
  const definitions: Definition[] = [];
  const byLayout = byLayoutOf(lines);
  const heredocs = heredocEnds(root, language);
  /** With `lastLine`, a container reaches further than its node. */
  const open: { end: number; lastLine?: number; path: string[]; local: boolean }[] = [];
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
    let last = lastLineOf(outer);
    while ((heredocs.get(last) ?? 0) > last) last = heredocs.get(last) ?? last;
    const span: Span = [first, Math.min(lines.length, last)];
    const { row, column } = outer.startPosition;
    return hasError || (stumbles && lines[row]?.search(/\S/) === column) ? byLayout(span) : span;
  }

  function isPast(node: Node, { end, lastLine }: (typeof open)[number]): boolean {
    return lastLine ? node.startPosition.row >= lastLine : node.startIndex >= end;
  }

  for (const [i, node] of nodes.entries()) {
    for (let top = open.at(-1); top && isPast(node, top); top = open.at(-1)) open.pop();
    const { path: outer = [], local = false, lastLine } = open.at(-1) ?? {};
    const { type, endIndex: end } = node;
    const role = roles.get(type);
    // The body of a class that was cut short is parsed as a closure.
    if (role === 'closures' && !(lastLine && lastLine === lastLineOf(node)))
      open.push({ end, path: outer, local: true });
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
    const isCut = kind === 'container' && stumbles && span[1] > lastLineOf(node);
    open.push({ end, lastLine: isCut ? span[1] : undefined, path, local: local || kind === 'function' });
  }
  return definitions;
}
