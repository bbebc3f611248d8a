// Keeps the last few trees, and parses a file by what differs from its version before.
import QuickLRU from 'quick-lru';
import type { Tree } from 'web-tree-sitter';
import { alignLines } from '../align.ts';
import { parse } from './parser.ts';

export interface Source {
  file: string;
  text: string;
  lines: string[];
}

// Trees live in WebAssembly memory, which no collector frees.
const trees = new QuickLRU<Source, Tree>({ maxSize: 4, onEviction: (_, tree) => tree.delete() });

function startsOf(lines: string[]): Int32Array {
  const starts = new Int32Array(lines.length + 1);
  for (let i = 0; i < lines.length; i++) starts[i + 1] = (starts[i] ?? 0) + (lines[i]?.length ?? 0) + 1;
  return starts;
}

/** A copy of the tree of `old` that knows which lines were replaced to make `fresh`. */
function edited(tree: Tree, old: string[], fresh: string[]): Tree {
  const copy = tree.copy();
  const map = alignLines(old, fresh);
  const [oldStarts, freshStarts] = [startsOf(old), startsOf(fresh)];
  for (let i = 0, j = 0; i <= old.length; i++, j++) {
    const [from, row] = [i, j];
    while (map[i] === -1) i++;
    j = map[i] ?? fresh.length;
    if (i === from && j === row) continue;
    const startIndex = freshStarts[row] ?? 0;
    copy.edit({
      startIndex,
      oldEndIndex: startIndex + (oldStarts[i] ?? 0) - (oldStarts[from] ?? 0),
      newEndIndex: freshStarts[j] ?? 0,
      startPosition: { row, column: 0 },
      oldEndPosition: { row: row + i - from, column: 0 },
      newEndPosition: { row: j, column: 0 },
    } as Parameters<Tree['edit']>[0]);
  }
  return copy;
}

/** Only a clean parse is sure to be the same however it was reached, so any other is done from scratch. */
function parseFromEarlier(grammar: string, source: Source): Tree | undefined {
  const [earlier, tree] = [...trees.entriesDescending()].find(([{ file }]) => file === source.file) ?? [];
  if (!earlier?.text || !source.text || !tree || tree.rootNode.hasError) return undefined;
  const base = edited(tree, earlier.lines, source.lines);
  try {
    const parsed = parse(grammar, source.text, base);
    if (!parsed.rootNode.hasError) return parsed;
    parsed.delete();
    return undefined;
  } finally {
    base.delete();
  }
}

export function treeOf(grammar: string, source: Source): Tree {
  // Markdown's grammar finds no error in anything, and its blocks depend on all that is above them.
  return trees.getOrInsertComputed(
    source,
    () => (grammar !== 'markdown' && parseFromEarlier(grammar, source)) || parse(grammar, source.text),
  );
}
