// Runs of whole statements that a parse can do without.
import type { Node } from 'web-tree-sitter';
import { looksLikeComment, type Span } from '../document.ts';
import type { Language } from './languages.ts';
import type { Statements } from './statements.ts';
import type { Source } from './trees.ts';

export interface Fold {
  span: Span;
  /** It may be left out only because it is inside a function. */
  local?: boolean;
}

/** The longest runs in a stretch that leave its first and last code standing, so that nothing around it can join them. */
export function runsIn([first, last]: Span, lines: string[], { next }: Statements): Span[] {
  const runs: Span[] = [];
  let line = first;
  while (line < last && looksLikeComment(lines[line - 1]?.trim() ?? '')) line++;
  while (++line < last) {
    const start = line;
    for (let to = next[line]; to && to <= last; to = next[line]) line = to;
    if (line > start) runs.push([start, line - 1]);
  }
  return runs;
}

/** Every line keeps its number. */
export function withoutFolds({ file, lines }: Source, folds: Fold[]): Source {
  const kept = lines.slice();
  for (const { span } of folds) kept.fill('', span[0] - 1, span[1]);
  return { file, text: kept.join('\n'), lines: kept };
}

/** Whether the parse agrees with what a fold was taken for. In a string or a comment, it may have held the end. */
export function isSound(root: Node, { span: [first, last], local }: Fold, { roles }: Language): boolean {
  let node = root.descendantForPosition({ row: first - 1, column: 0 }, { row: last, column: 0 });
  if (/string|comment|heredoc|text/.test(node?.type ?? '')) return false;
  while (local && node && !/^(functions|closures)$/.test(roles.get(node.type) ?? '')) node = node.parent;
  return node !== null;
}
