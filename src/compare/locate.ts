// Where cited lines are in the new version of their own file.
import { ranked, soleBest } from '../collections.ts';
import { Alignment } from './alignment.ts';
import {
  type Copy,
  contextScore,
  exactCopies,
  exactSpans,
  inSameState,
  isDistinctive,
  reformattedCopies,
  type Sameness,
  sameLetterSpans,
  sharedContext,
} from './copies.ts';
import { counterpart } from './counterparts.ts';
import {
  contains,
  type Document,
  type Excerpt,
  hull,
  lengthOf,
  looksLikeComment,
  overlaps,
  type Span,
} from './document.ts';
import { similarity } from './similarity.ts';
import { coversScope, scopeOf } from './symbols.ts';
import { type Contest, contestFor, isTwins, MOST_TWINS } from './twins.ts';

export interface Place extends Excerpt {
  match: Sameness | 'different';
}

/** `settled` is false when the code may as well have gone elsewhere; `place` is then only what replaced it. */
export interface Location {
  place?: Place;
  settled: boolean;
}

/** From this likeness on, what stands in the code's place is that code, changed. */
const ALIKE_IN_PLACE = 0.5;
const CLEARLY_ALIKE = 0.7;
/** Letters beside a short snippet that show it to be the same one. */
const SUPPORTING_LETTERS = 12;

/** The cited lines are compared inside their definition if it is still there, and otherwise inside the file. */
function frame(cited: Excerpt, after: Document, scopeNow?: Excerpt) {
  const before = cited.document;
  const scope = scopeOf(cited);
  const now = scope && (scopeNow ? scopeOf(scopeNow) : counterpart(before, scope, after));
  if (!scope || !now) return { alignment: Alignment.of(before.whole, after.whole), scope, now };
  let [first, last] = now.span;
  if (cited.span[0] < scope.span[0]) while (first > 1 && looksLikeComment(after.keys[first - 2] ?? '')) first--;
  if (cited.span[1] > scope.span[1]) while (last < after.lines.length && !after.keys[last]) last++;
  let top = scope.span[0];
  if (cited.span[0] < top) while (top > 1 && looksLikeComment(before.keys[top - 2] ?? '')) top--;
  return {
    alignment: Alignment.of(before.at(hull([[top, scope.span[1]], cited.span])), after.at([first, last])),
    scope,
    now,
  };
}

/** A changed version that stands between the old neighbours, while the copy has neither of them. */
function changedBesideCopy(cited: Excerpt, copy: Copy): Span | undefined {
  if (Math.max(...sharedContext(cited, copy)) >= SUPPORTING_LETTERS) return undefined;
  const [{ keys: was }, { keys: is }] = [cited.document, copy.document];
  const above = was.slice(0, cited.span[0] - 1).findLast(Boolean);
  const below = was.slice(cited.span[1]).find(Boolean);
  if (!above || !below || is.indexOf(above) < 0 || is.indexOf(above) !== is.lastIndexOf(above)) return undefined;
  const span: Span = [is.indexOf(above) + 2, is.indexOf(below, is.indexOf(above) + 1)];
  const holdsCopy = [copy.span, ...exactSpans(cited, copy.document)].some((other) => overlaps(span, other));
  return lengthOf(span) > 0 && !holdsCopy && similarity(cited, copy.document.at(span)) >= ALIKE_IN_PLACE
    ? span
    : undefined;
}

/** Most changes leave no copy, and the first and last lines as they were. Those need no parser. */
function editedInside(cited: Excerpt, after: Document): Span | undefined {
  if (exactSpans(cited, after).length) return undefined;
  const alignment = Alignment.of(cited.document.whole, after.whole);
  const [first, last] = [alignment.lineOf(cited.span[0], true), alignment.lineOf(cited.span[1])];
  const isClear =
    first &&
    last &&
    alignment.kept(cited.span) >= CLEARLY_ALIKE &&
    similarity(cited, after.at([first, last])) >= CLEARLY_ALIKE;
  return isClear && !sameLetterSpans(cited, after).length ? [first, last] : undefined;
}

/** `scopeNow` is where the definition around the lines was followed to, if it had to be. */
export function locate(cited: Excerpt, after: Document, scopeNow?: Excerpt): Location {
  const different = (span: Span): Place => ({ document: after, span, match: 'different' });
  const edited = !scopeNow && editedInside(cited, after);
  if (edited) return { place: different(edited), settled: true };

  const { alignment, scope, now } = frame(cited, after, scopeNow);
  const hole = alignment.hole(cited.span);
  const isSupported = (copy: Copy) =>
    isDistinctive(cited) || Math.max(...sharedContext(cited, copy)) >= SUPPORTING_LETTERS;

  function inPlace({ copies, unplaced }: Contest): Copy | undefined {
    const inFrame = copies.filter(({ span }) => overlaps(span, alignment.after.span));
    const rivals = unplaced.filter((span) => overlaps(span, alignment.before.span));
    const there = inFrame.filter(({ span }) => overlaps(span, hole)).slice(0, MOST_TWINS);
    const fitting = there.filter(({ span }) => contains(hole, span) || alignment.kept(cited.span, span) >= 0.5);
    const mapped = (copy: Copy) => Number(alignment.lineOf(cited.span[0]) === copy.span[0]);
    const [copy] = ranked(fitting, (candidate) => contextScore(cited, candidate) + mapped(candidate) / 2);
    if (!copy || (inFrame.length !== rivals.length + 1 && isTwins(cited, copy, rivals, false))) return undefined;
    return now ||
      (!scope && copies.length === unplaced.length + 1) ||
      isSupported(copy) ||
      alignment.isFramed(cited.span)
      ? copy
      : undefined;
  }

  const exact = contestFor(cited, exactCopies(cited, after));
  let copy = inPlace(exact);
  const reformatted = contestFor(cited, copy ? [] : reformattedCopies(cited, after, hole));
  copy ??= inPlace(reformatted);
  if (copy) {
    const rival = changedBesideCopy(cited, copy);
    return { place: rival || !inSameState(cited, copy) ? different(rival ?? copy.span) : copy, settled: true };
  }

  if (scope && now && coversScope(cited, scope)) {
    const above = cited.span[0] < scope.span[0] ? alignment.project(cited.span)?.[0] : undefined;
    return { place: different([Math.min(above ?? now.span[0], now.span[0]), now.span[1]]), settled: true };
  }
  const projected = alignment.project(cited.span);
  const replacement =
    projected && !exact.foreign.some((span) => contains(span, projected)) ? different(projected) : undefined;
  const isAlike =
    replacement && (similarity(cited, replacement) >= ALIKE_IN_PLACE || alignment.kept(cited.span) >= ALIKE_IN_PLACE);
  // A whole definition whose name is gone may be anywhere, and its neighbours tend to look like it.
  const lostName = scope !== undefined && coversScope(cited, scope);
  // A short snippet turns up anywhere, so what stands between its old neighbours is what it became.
  const isReplaced = !isDistinctive(cited) && replacement && alignment.isFramed(cited.span);
  if ((isAlike || isReplaced) && !lostName) return { place: replacement, settled: true };

  // Even a twin that is still there may have been copied, as for a new overload.
  const moved = soleBest(
    [exact, reformatted].flatMap(({ copies, twins }) =>
      copies.slice(0, MOST_TWINS).filter((other) => !isTwins(cited, other, twins, true)),
    ),
    (other) => contextScore(cited, other),
  );
  if (moved && isSupported(moved))
    return { place: inSameState(cited, moved) ? moved : different(moved.span), settled: true };
  if (lostName) return { place: isAlike ? replacement : undefined, settled: false };
  // The function is still there and does something else in this place, wherever the old lines went.
  if (now?.kind === 'function' && replacement) return { place: replacement, settled: true };
  return {
    place: now || alignment.isFramed(cited.span) || alignment.kept(cited.span) >= 0.25 ? replacement : undefined,
    settled: false,
  };
}
