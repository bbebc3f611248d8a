// Most of a file has no bearing on a few cited lines. Parsing it without those parts takes a fraction of the time.
import { once } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { exactSpans } from './copies.ts';
import type { Document, Span } from './document.ts';
import { type Fold, runsIn } from './syntax/folds.ts';
import type { Syntax } from './syntax/syntax.ts';
import type { Target } from './targets.ts';

/** One version, and for each of its lines whether it may be cited code. */
interface Side {
  lines: string[];
  syntax: Syntax;
  cited: Uint8Array;
}

function marked(lines: string[], spans: Span[]): Uint8Array {
  const marks = new Uint8Array(lines.length + 1);
  for (const [first, last] of spans) marks.fill(1, first, last + 1);
  return marks;
}

/** The statements that both versions have alike, as each numbers them. */
function sharedRuns(was: Side, is: Side, alignment: Alignment): [Span[], Span[]] {
  const stretches: { span: Span; shift: number }[] = [];
  for (let line = 1; line <= was.lines.length; line++) {
    const now = alignment.lineOf(line);
    if (!now || was.cited[line] || is.cited[now] || was.lines[line - 1] !== is.lines[now - 1]) continue;
    const open = stretches.at(-1);
    if (open?.span[1] === line - 1 && open.shift === now - line) open.span[1] = line;
    else stretches.push({ span: [line, line], shift: now - line });
  }
  const statements = was.syntax.statements();
  const runs = stretches.flatMap(({ span, shift }) =>
    runsIn(span, was.lines, statements).map((run) => ({ run, shift })),
  );
  return [runs.map(({ run }) => run), runs.map(({ run: [first, last], shift }) => [first + shift, last + shift])];
}

/** A function that holds no cited code matters only by its name and its extent, so its body goes too. */
function folded({ lines, syntax, cited }: Side, shared: Span[]): Syntax {
  const folds: Fold[] = shared.map((span) => ({ span }));
  const statements = syntax.statements(folds);
  const hidden = marked(lines, shared);
  for (const body of statements.bodies) {
    if (hidden[body[0]] || cited.subarray(body[0], body[1] + 1).includes(1)) continue;
    for (const span of runsIn(body, lines, statements)) {
      folds.push({ span, local: true });
      hidden.fill(1, span[0], span[1] + 1);
    }
  }
  return syntax.folded(folds);
}

function foldedPair(ranges: Span[], before: Document, after: Document): Syntax[] | undefined {
  if (!before.syntax || !after.syntax) return undefined;
  const alignment = Alignment.of(before.whole, after.whole);
  const copiesIn = (document: Document) => ranges.flatMap((span) => exactSpans(before.at(span), document));
  const inItsPlace = ranges.map((span) => alignment.hole(span));
  const was = { lines: before.lines, syntax: before.syntax, cited: marked(before.lines, copiesIn(before)) };
  const is = {
    lines: after.lines,
    syntax: after.syntax,
    cited: marked(after.lines, [...copiesIn(after), ...inItsPlace]),
  };
  const shared = sharedRuns(was, is, alignment);
  const pair = [folded(was, shared[0]), folded(is, shared[1])];
  return pair.every(({ isClean }) => isClean) ? pair : undefined;
}

/**
 * The two versions, for comparing these targets in place and for nothing else, since their outlines are not whole.
 * If the parser finds fault with what is left of either, it gets all of both.
 */
export function focusOn(targets: Target[], before: Document, after: Document): [Document, Document] {
  // A symbol has had its file parsed whole already.
  if (targets.some(({ kind }) => kind === 'symbol')) return [before, after];
  const ranges = targets.flatMap((target) => (target.kind === 'range' ? [target.span] : []));
  const pair = once(() => foldedPair(ranges, before, after));
  return [before.readBy(() => pair()?.[0] ?? before.syntax), after.readBy(() => pair()?.[1] ?? after.syntax)];
}
