// Telling cited lines from their twins: the other copies that their file had at the pin.
import { once, ranked } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { type Copy, contextScore, exactSpans, sameLetterSpans } from './copies.ts';
import { counterpart } from './counterparts.ts';
import { contains, type Document, type Excerpt, overlaps, type Span } from './document.ts';
import { similarity } from './similarity.ts';
import { definitionsOf } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';

export const MOST_TWINS = 500;
const ALIKE_WHEN_RENAMED = 0.7;

/** The copies in the new version that may be the cited lines. */
export interface Contest {
  copies: Copy[];
  twins: Span[];
  /** The twins whose own copies were not found. */
  unplaced: Span[];
  /** The stretches of the new version whose copies are their own. */
  foreign: Span[];
}

const exactTwins = (cited: Excerpt, by: 'lines' | 'keys') =>
  exactSpans(cited, cited.document, by).filter(([first]) => first !== cited.span[0]);

/** A reformatted copy may be a twin that was always laid out differently, and an exact one a twin indented anew. */
function twinsFor(cited: Excerpt, { match }: Copy): Span[] {
  return match === 'exact'
    ? exactTwins(cited, 'keys')
    : sameLetterSpans(cited, cited.document).filter((span) => !overlaps(span, cited.span));
}

/** A stretch at the pin that is not the cited code's, and what it is now. */
type Foreign = [old: Span, now: Span];

/** Definitions that have gained no copy, so that those in them are their own. */
function foreignDefinitions(cited: Excerpt, after: Document, copies: Copy[], twins: Span[]): Foreign[] {
  const before = cited.document;
  const lost = once(() =>
    definitionsOf(before).filter(
      (old) => [cited.span, ...twins].some((span) => contains(old.span, span)) && !counterpart(before, old, after),
    ),
  );
  const renamedTo = (now: Definition) => {
    const likeness = (old: Definition) => similarity(before.at(old.span), after.at(now.span));
    // Of two that are as alike, the cited code's is not taken on trust.
    const [old] = ranked(lost(), (old) => likeness(old) - (overlaps(old.span, cited.span) ? 0.001 : 0));
    return old && likeness(old) >= ALIKE_WHEN_RENAMED ? old : undefined;
  };
  return definitionsOf(after).flatMap((now): Foreign[] => {
    const held = copies.filter(({ span }) => contains(now.span, span)).length;
    const old = held && (counterpart(after, now, before) ?? renamedTo(now));
    const hasItsOwn =
      old && !overlaps(old.span, cited.span) && twins.filter((twin) => contains(old.span, twin)).length >= held;
    return hasItsOwn ? [[old.span, now.span]] : [];
  });
}

/** Twins that have not left their neighbours. */
function stayingTwins(cited: Excerpt, after: Document, copies: Copy[], twins: Span[]): Foreign[] {
  const alignment = Alignment.of(cited.document.whole, after.whole);
  return twins.flatMap((twin): Foreign[] => {
    const [first, last] = twin.map((line) => alignment.lineOf(line));
    const copy = first && last && copies.find(({ span }) => contains(span, [first, last]));
    return copy && !overlaps(twin, cited.span) && alignment.isFramed(twin) ? [[twin, copy.span]] : [];
  });
}

function foreignStretches(cited: Excerpt, after: Document, copies: Copy[], twins: Span[]): Foreign[] {
  if (Math.max(twins.length, copies.length) > MOST_TWINS) return [];
  const definitions = foreignDefinitions(cited, after, copies, twins);
  // Lining up can mistake code that was reordered, so it decides only who lost a copy.
  return copies.length > twins.length ? definitions : [...definitions, ...stayingTwins(cited, after, copies, twins)];
}

/** Copies that are plainly a twin's take no part. */
export function contestFor(cited: Excerpt, copies: Copy[]): Contest {
  const [first] = copies;
  const twins = first ? twinsFor(cited, first) : [];
  if (!first || !twins.length) return { copies, twins, unplaced: [], foreign: [] };
  const foreign = foreignStretches(cited, first.document, copies, twins);
  const alike = first.match === 'exact' ? exactTwins(cited, 'lines') : twins;
  return {
    copies: copies.filter(({ span }) => !foreign.some(([, now]) => contains(now, span))),
    twins: alike,
    unplaced: alike.filter((span) => !foreign.some(([old]) => contains(old, span))),
    foreign: foreign.map(([, now]) => now),
  };
}

/** Whether a twin fits this copy's surroundings better than the cited lines do, or with `orEqual` as well. */
export function isTwins(cited: Excerpt, copy: Copy, twins: Span[], orEqual: boolean): boolean {
  const own = contextScore(cited, copy) - Number(orEqual);
  const nearest = ranked(twins, ([first]) => -Math.abs(first - cited.span[0])).slice(0, MOST_TWINS);
  return nearest.some((twin) => contextScore(cited.document.at(twin), copy) > own);
}
