// The punctuation that formatters add and drop, and the places where it has meaning after all.
import type { Node } from 'web-tree-sitter';
import type { Language } from './languages.ts';
import { needsParentheses } from './misparsed.ts';

const CLOSER = /^[)\]}>]$/;
const PYTHON_TUPLES = /^(tuple|expression_list|tuple_pattern|pattern_list)$/;

const isCode = (node: Node) => !node.type.endsWith('comment');
const items = (node: Node) => node.namedChildren.filter(isCode);

/** A node that adds nothing to the tree: the nesting of what it holds already says what its brackets say. */
export function isTransparent(node: Node, parent: Node | undefined, { grammar, roles, free }: Language): boolean {
  const { type } = node;
  if (type === 'parenthesized_expression' && free.includes('parentheses'))
    return !needsParentheses(node, items(node)[0], parent);
  if (type === 'import_from_statement') return false;
  if (type === 'formal_parameters')
    return parent?.type === 'arrow_function' && /^\(\s*[\w$]+\s*,?\s*\)$/.test(node.text);
  if (type === 'union_type') return items(node).length === 1;
  if (type === 'arguments') return parent?.type === 'new_expression' && node.childCount === 2;
  if (grammar === 'rust' && type === 'block' && /^(match_arm|closure_expression)$/.test(parent?.type ?? '')) {
    const [only, ...more] = items(node);
    return only !== undefined && !more.length && !only.text.endsWith(';');
  }
  // Rust's grammar calls a block's last `match` or `if` a statement.
  if (grammar === 'rust' && type === 'expression_statement') return node.childCount === 1;
  return roles.get(type) === 'groups' || type === 'section';
}

/** `(a, b)` and `a, b` are one thing in Python. */
export function shapeOf(type: string): string {
  return PYTHON_TUPLES.test(type) ? 'tuple' : type;
}

interface Position {
  parent: Node;
  children: Node[];
  index: number;
  transparent: boolean;
}

/** The comma of `(a,)` and `grid[a,]` makes a tuple. */
function makesTuple(parent: Node, children: Node[]): boolean {
  if (children.filter(({ type }) => type === ',').length > 1) return false;
  // In a Rust macro, brackets that follow a name are a call.
  if (parent.type === 'token_tree')
    return children[0]?.type === '(' && parent.parent?.type === 'token_tree' && !followsName(parent);
  return /^(tuple|tuple_expression|tuple_type|tuple_pattern|pattern_list|expression_list|subscript|block_parameters|expression_statement)$/.test(
    parent.type,
  );
}

export function isOptional({ parent, children, index, transparent }: Position, language: Language): boolean {
  const type = children[index]?.type ?? '';
  const python = language.grammar === 'python';
  if (type === ';') return language.free.includes('semicolons') && !/^for_(statement|clause)$/.test(parent.type);
  // Without semicolons, a line that starts with a bracket gets one in front. That of `if (a);` is a body.
  if (type === 'empty_statement')
    return language.free.includes('semicolons') && /^(statement_block|program)$/.test(parent.type);
  if (type === ',') {
    if (/^(object_type|interface_body|match_arm)$/.test(parent.type)) return true;
    let after = index + 1;
    while (children[after]?.type.endsWith('comment')) after++;
    const isLast =
      after < children.length ? CLOSER.test(children[after]?.type ?? '') : python || parent.type === 'where_clause';
    // `[a, ,]` has a hole.
    return isLast && !/^[,[(<]$/.test(children[index - 1]?.type ?? '') && !makesTuple(parent, children);
  }
  if (/^[(){}|]$/.test(type) && transparent) return true;
  if (type === '(' || type === ')')
    return (
      python &&
      (parent.type === 'import_from_statement' || (PYTHON_TUPLES.test(parent.type) && parent.namedChildCount > 0))
    );
  return type === 'block_continuation' || type === 'line_continuation';
}

/** One spelling for tokens that have several. */
export function spellingOf({ type }: Node, parent: Node | undefined, source: string, { grammar }: Language): string {
  if (/^(number|integer|float)$/.test(type) && grammar !== 'json') {
    const number = source.toLowerCase().replace(/^\./, '0.');
    return number.startsWith('0x')
      ? number
      : number
          .replace('e+', 'e')
          .replace(/(\.\d*?)0+(?=e|$)/, '$1')
          .replace(/\.(?=e|$)/, type === 'number' ? '' : '.');
  }
  if (/^#[a-z]+$|^preproc_directive$/.test(type)) return source.replace(/\s/g, '');
  if (/^list_marker_(star|minus|plus)$/.test(type)) return '-';
  if (parent?.type === 'pipe_table_delimiter_cell' && type === '-') return '';
  return /^(list_marker|block_quote_marker|atx_h)/.test(type) ? source.trim() : source;
}

function followsName({ previousSibling, startIndex }: Node): boolean {
  return previousSibling?.type === 'identifier' && startIndex - previousSibling.endIndex === 0;
}
