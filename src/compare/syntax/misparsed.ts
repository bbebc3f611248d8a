// Where a grammar gives one tree to two texts that do not mean the same.
import type { Node } from 'web-tree-sitter';

const POSTFIX = /^(member|call|subscript|non_null|instantiation)_expression$/;
const OPERATION = /^(binary|unary|update|await|as|satisfies)_expression$/;

const operatorOf = (node: Node) => node.childForFieldName('operator')?.type;

function isOptionalChain(node: Node | null): boolean {
  let link = node;
  while (link && POSTFIX.test(link.type) && !link.child(1)?.text.startsWith('?.')) link = link.firstChild;
  return link !== null && POSTFIX.test(link.type);
}

export function needsParentheses(node: Node, inner: Node | undefined, parent: Node | undefined): boolean {
  if (!inner || !parent) return false;
  // `(a ?? b)!.c`, `(a?.b).c`, which throws where `a?.b.c` does not, and Rust's call of a field, `(a.b)()`.
  if (POSTFIX.test(parent.type) && parent.firstChild?.id === node.id)
    return OPERATION.test(inner.type) || isOptionalChain(inner) || inner.type === 'field_expression';
  switch (parent.type) {
    case 'arrow_function': // the block of `() => { a: 1 }` is taken for an object
      return inner.type === 'object';
    case 'expression_statement':
      return /^(object|string|function_expression|class)$/.test(inner.type);
    case 'binary_operator': // Python's `^` is taken to bind more tightly than `&`
      return operatorOf(parent) === '&' && operatorOf(inner) === '^';
    case 'await':
      return inner.type === 'binary_operator';
    case 'conditional_expression':
      return inner.type === 'named_expression';
    default:
      return false;
  }
}

/** Outside brackets, a Kotlin line that starts with `+`, `-`, `(` or `[` is a new statement. The grammar reads on. */
export function startsKotlinStatement(child: Node, parent: Node): boolean {
  if (!/^(additive|call|indexing)_expression$/.test(parent.type) || !/^[-+([]/.test(child.text)) return false;
  if (parent.type === 'additive_expression' && child.isNamed) return false;
  let outer: Node | null = parent;
  while (outer && /^(?!parenthesized|if|when).*_expression$/.test(outer.type)) outer = outer.parent;
  return /^(statements|source_file|property_declaration|assignment|function_body)$/.test(outer?.type ?? '');
}
