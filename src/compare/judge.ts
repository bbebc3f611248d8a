// Old text and new text in, verdict out.
import { inSameState, sameness } from './copies.ts';
import { counterpart } from './counterparts.ts';
import { diffOf } from './diff.ts';
import { contains, type Document, type Excerpt, hull, type Span } from './document.ts';
import { locate, type Place } from './locate.ts';
import { recalled, withoutDocument } from './recall.ts';
import { definitionsOf, fullName, holdsWord, nameFor, scopeOf } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';
import { excerptsOf, largestExcerpt, type Target } from './targets.ts';

export interface Judgement {
  verdict: 'unchanged' | 'moved' | 'reformatted' | 'changed' | 'gone';
  /** The cited code as it is now. */
  now: Excerpt[];
  /** Set only if the selector must change. */
  lines?: Span;
  name?: string;
  diff?: string;
  reason?: string;
}

type Pair = [before: Excerpt | undefined, after: Excerpt | undefined];
type SymbolTarget = Extract<Target, { kind: 'symbol' }>;

function verdictOf(matches: Place['match'][], samePath: boolean): Judgement['verdict'] {
  if (matches.includes('different')) return 'changed';
  if (matches.includes('reformatted')) return 'reformatted';
  return samePath ? 'unchanged' : 'moved';
}

export function gone(target: Target, reason?: string): Judgement {
  return {
    verdict: 'gone',
    now: [],
    reason,
    diff: excerptsOf(target)
      .map((excerpt) => diffOf(excerpt, undefined))
      .join('\n'),
  };
}

/** Where the lines are the same and yet the code is not, what makes the difference is around them. */
function telling(before: Excerpt | undefined, after: Excerpt | undefined): string {
  const around = ({ document, span: [first, last] }: Excerpt) =>
    document.at([Math.max(1, first - 3), Math.min(document.lines.length, last + 3)]);
  const remark = '\\ The lines are the same, but a comment or a string around them is not';
  return (
    diffOf(before, after) || [remark, diffOf(before && around(before), after && around(after))].join('\n').trimEnd()
  );
}

function judgePairs(pairs: Pair[], samePath: boolean): Judgement {
  const matches = pairs.map(([before, after]) => {
    // The text first: where it differs, no parser is needed.
    const match = before && after && sameness(before, after);
    return match && inSameState(before, after) ? match : 'different';
  });
  const diffs = pairs.filter((_, i) => matches[i] === 'different').map((pair) => telling(...pair));
  return {
    verdict: verdictOf(matches, samePath),
    now: pairs.flatMap(([, after]) => after ?? []),
    diff: diffs.join('\n') || undefined,
  };
}

/** `found` has what each cited definition became. A new overload is a change, and a new section of that heading is not. */
function judgeSymbol(target: SymbolTarget, found: (Definition | undefined)[], after: Document): Judgement {
  const kept = found.filter((definition) => definition !== undefined);
  const names = new Set(kept.filter(({ kind }) => kind !== 'section').map(fullName));
  const variables = kept.some(({ local, kind }) => local && kind === 'value');
  const starts = new Set(kept.map(({ span }) => String(span)));
  const added = definitionsOf(after, { variables }).filter(
    (other) => names.has(fullName(other)) && !starts.has(String(other.span)),
  );
  const pairs = [
    ...excerptsOf(target).map((before, i): Pair => [before, found[i] && after.at(found[i].span)]),
    ...added.map(({ span }): Pair => [undefined, after.at(span)]),
  ];
  const name = nameFor(after, kept, target.name);
  const samePath = after.file === target.document.file && name === target.name;
  return { ...judgePairs(pairs, samePath), name: name === target.name ? undefined : name };
}

/** The verdict once the code was found at `place`. */
function judgeAt(target: Target, place: Place): Judgement {
  const { document: after, span } = place;
  if (target.kind === 'symbol') {
    const scope = scopeOf(place);
    const definition =
      scope && contains(span, [scope.line, scope.line])
        ? scope
        : definitionsOf(after).find((other) => contains(span, other.span));
    if (!definition)
      return gone(target, `it is no longer a definition, though like lines are at ${after.file}:${span.join('-')}`);
    const all = definitionsOf(after).filter((other) => fullName(other) === fullName(definition));
    const found = definition.kind === 'section' ? [definition] : all;
    return judgeSymbol(
      target,
      target.definitions.map((_, i) => found[i]),
      after,
    );
  }
  const [cited] = excerptsOf(target);
  const written = target.kind === 'range' ? [target.written[0], Math.min(target.written[1], after.lines.length)] : span;
  const sameLines = String(written) === String(span);
  const verdict = verdictOf([place.match], sameLines && after.file === target.document.file);
  const diff = verdict === 'changed' ? telling(cited, place) : undefined;
  return { verdict, now: [place], lines: sameLines ? undefined : span, diff };
}

/** The verdict in the file that the code was in. If it is not settled there, `guess` is what stands in its place. */
export function judgeAtHome(target: Target, after: Document): { judgement?: Judgement; guess?: Place } {
  const before = target.document;
  const samePath = after.file === before.file;
  if (before.text === after.text) {
    const now = excerptsOf(target).map(({ span }) => after.at(span));
    return { judgement: { verdict: samePath ? 'unchanged' : 'moved', now } };
  }
  if (target.kind === 'file') return { judgement: judgePairs([[before.whole, after.whole]], samePath) };
  if (target.kind === 'range') {
    const cited = before.at(target.span);
    const { found, settled } = recalled('place', [cited, after.whole], () => {
      const { place, settled } = locate(cited, after);
      return { found: place && withoutDocument(place), settled };
    });
    const place = found && { ...found, document: after };
    return settled && place ? { judgement: judgeAt(target, place) } : { guess: place };
  }
  const found = target.definitions.map((definition) => counterpart(before, definition, after));
  if (found.some(Boolean)) return { judgement: judgeSymbol(target, found, after) };
  if (!after.syntax?.isClean && target.definitions.some(({ name }) => holdsWord(after, name))) {
    const reason = `no parser could place "${target.name}" at the latest commit, so all of ${after.file} was compared`;
    return { judgement: { verdict: 'changed', now: [after.whole], diff: diffOf(before.whole, after.whole), reason } };
  }
  return {};
}

export function linesNow({ now }: Judgement): Span | undefined {
  return now.length ? hull(now.map(({ span }) => span)) : undefined;
}

interface Search {
  /** Where the code was seen; a list if in several equally good places. */
  chosen?: Place | Place[];
  /** The same for the definition around it. */
  scope?: Place | Place[];
  /** What stands in its old place. */
  guess?: Place;
  /** How many changed files were not searched. */
  leftOut?: number;
}

/** The verdict on code that had to be searched for. */
export function judgeSearch(target: Target, { chosen, scope, guess, leftOut }: Search): Judgement {
  const isCopy = chosen && !Array.isArray(chosen) && chosen.match !== 'different';
  const around = isCopy || Array.isArray(scope) ? undefined : scope;
  const inScope = around && locate(largestExcerpt(target), around.document, around);
  if (inScope?.settled && inScope.place) return judgeAt(target, inScope.place);
  if (Array.isArray(chosen)) {
    const places = chosen.slice(0, 5).map(({ document, span }) => `${document.file}:${span.join('-')}`);
    return gone(
      target,
      `it left its place and there are several new copies, so none is taken for it: ${places.join(', ')}`,
    );
  }
  const place = chosen ?? guess ?? inScope?.place;
  return place
    ? judgeAt(target, place)
    : gone(target, leftOut ? `${leftOut} changed files further away were not searched` : undefined);
}
