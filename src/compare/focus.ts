// Most of a file is neither cited nor changed. Parsing it without those parts takes a fraction of the time.
import { once } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { exactSpans } from './copies.ts';
import type { Document, Span } from './document.ts';
import type { Target } from './targets.ts';

/** The stretches of `before` that are in `after` line for line, with no copy of cited code, and how far each moved. */
function idleStretches(before: Document, after: Document, cited: Span[]): { span: Span; shift: number }[] {
  const alignment = Alignment.of(before.whole, after.whole);
  const copiesIn = (document: Document) => {
    const isCopy = new Uint8Array(document.lines.length + 1);
    for (const span of cited)
      for (const [first, last] of exactSpans(before.at(span), document)) isCopy.fill(1, first, last + 1);
    return isCopy;
  };
  const [citedBefore, citedAfter] = [copiesIn(before), copiesIn(after)];
  const stretches: ReturnType<typeof idleStretches> = [];
  for (let line = 1; line <= before.lines.length; line++) {
    const now = alignment.lineOf(line);
    if (!now || citedBefore[line] || citedAfter[now] || before.lines[line - 1] !== after.lines[now - 1]) continue;
    const open = stretches.at(-1);
    if (open?.span[1] === line - 1 && open.shift === now - line) open.span[1] = line;
    else stretches.push({ span: [line, line], shift: now - line });
  }
  return stretches;
}

/**
 * The two versions, for comparing these targets in place and for nothing else: their outlines lack the statements
 * that both have alike. The parser still sees every change, and if it then finds an error it gets the whole.
 */
export function focusOn(targets: Target[], before: Document, after: Document): [Document, Document] {
  // A symbol has had its file parsed whole already.
  if (targets.some(({ kind }) => kind === 'symbol')) return [before, after];
  const cited = targets.flatMap((target) => (target.kind === 'range' ? [target.span] : []));
  const folded = once(() => {
    const [was, is] = [before.syntax, after.syntax];
    if (!was || !is) return undefined;
    const foldsIn = was.foldFinder();
    const folds = idleStretches(before, after, cited).flatMap(({ span, shift }) =>
      foldsIn(span).map((fold) => ({ fold, shift })),
    );
    const pair = [
      was.folded(folds.map(({ fold }) => fold)),
      is.folded(folds.map(({ fold: [first, last], shift }) => [first + shift, last + shift])),
    ];
    return folds.length && pair.every(({ isClean }) => isClean) ? pair : undefined;
  });
  return [before.readBy(() => folded()?.[0] ?? before.syntax), after.readBy(() => folded()?.[1] ?? after.syntax)];
}
