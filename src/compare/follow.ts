// Following code that is no longer in its place.
import { ranked, unique } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { pathDistance } from './candidates.ts';
import {
  exactCopies,
  exactSpans,
  inSameState,
  isDistinctive,
  reformattedCopies,
  sameLetterSpans,
  sameness,
} from './copies.ts';
import { counterpart } from './counterparts.ts';
import { type Document, type Excerpt, lengthOf, overlaps, type Span, textOf } from './document.ts';
import type { Place } from './locate.ts';
import { recalled, withoutDocument } from './recall.ts';
import { bestWindow, similarity } from './similarity.ts';
import { coversScope, definitionsOf, scopeOf } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';

/** A place that may be the code. */
export interface Sighting extends Place {
  likeness: number;
  /** It has the name of the cited definition. */
  named: boolean;
}

const ALIKE = { named: 0.35, renamed: 0.45, elsewhere: 0.6 };
const CLUE_WORDS = 16;
const FILES_EXAMINED = 8;
const SIGHTINGS_IN_A_FILE = 3;

/** The definition that the excerpt is all of. */
function subjectOf(excerpt: Excerpt): Definition | undefined {
  const scope = scopeOf(excerpt);
  return scope && coversScope(excerpt, scope) ? scope : undefined;
}

/** The few files that hold most of the code's rarer words. Only those are decoded and parsed. */
export function mostPromising<T>(cited: Excerpt, files: T[], contentOf: (file: T) => Buffer): T[] {
  const words = ranked(
    unique(
      textOf(cited)
        .slice(0, 20_000)
        .match(/[\p{L}_][\p{L}\p{N}_]{2,60}/gu) ?? [],
    ),
    ({ length }) => length,
  ).slice(0, CLUE_WORDS);
  const name = subjectOf(cited)?.name;
  const clues = unique([...(name ? [name] : []), ...words]).map((word) => Buffer.from(word));
  const likely = files.flatMap((file) => {
    const [content, has] = [contentOf(file), [] as boolean[]];
    let missing = 0;
    for (const clue of clues) {
      has.push(content.includes(clue));
      if (!has.at(-1) && ++missing > clues.length * (name && has[0] ? 0.7 : 0.45)) return [];
    }
    return [{ file, has }];
  });
  const weights = clues.map((_, i) => 1 / Math.sqrt(1 + likely.filter(({ has }) => has[i]).length));
  const weightOf = ({ has }: (typeof likely)[number]) =>
    weights.reduce((sum, weight, i) => sum + (has[i] ? weight : 0), 0);
  return clues.length
    ? ranked(likely, weightOf)
        .slice(0, FILES_EXAMINED)
        .map(({ file }) => file)
    : [];
}

function sightingOf(excerpt: Excerpt, place: Excerpt, named = false): Sighting {
  return { ...place, named, match: 'different', likeness: similarity(excerpt, place) };
}

function likeLines(excerpt: Excerpt, document: Document, taken?: (line: number) => boolean): Sighting[] {
  const span = bestWindow(excerpt, document.whole, taken);
  return span ? [sightingOf(excerpt, document.at(span))] : [];
}

/** The stretches of a document that are most like the excerpt: definitions for a definition, otherwise any lines. */
function lookalikes(excerpt: Excerpt, document: Document, taken?: (line: number) => boolean): Sighting[] {
  const subject = subjectOf(excerpt);
  if (!subject || !document.syntax) return likeLines(excerpt, document, taken);
  const inProportion = ({ span }: Definition) =>
    lengthOf(span) <= 5 * lengthOf(subject.span) + 5 && lengthOf(subject.span) <= 5 * lengthOf(span) + 5;
  return definitionsOf(document)
    .filter(
      (definition) =>
        definition.name === subject.name || (definition.kind === subject.kind && inProportion(definition)),
    )
    .map(({ span, name }) => sightingOf(excerpt, document.at(span), name === subject.name));
}

const strength = ({ likeness, named }: Sighting) => likeness + (named ? 0.25 : 0);
const strongest = (sightings: Sighting[]) => ranked(sightings, strength).slice(0, SIGHTINGS_IN_A_FILE);

/** What the code may have become in its own file, among the lines that are new there. */
export function sightingsAtHome(cited: Excerpt, home: Document): Sighting[] {
  const subject = subjectOf(cited);
  const before = cited.document;
  if (!subject) {
    const taken = Alignment.of(before.whole, home.whole).takenOutside(cited.span);
    return isDistinctive(cited)
      ? lookalikes(cited, home, taken).filter(({ likeness }) => likeness >= ALIKE.elsewhere)
      : [];
  }
  const alike = ranked(
    lookalikes(cited, home).filter(({ likeness, named }) => likeness >= (named ? ALIKE.named : ALIKE.renamed)),
    strength,
  );
  const isNew = (sighting: Sighting) => {
    const definition = subjectOf(sighting);
    return !definition || !counterpart(home, definition, before);
  };
  return alike.slice(0, 50).filter(isNew).slice(0, SIGHTINGS_IN_A_FILE);
}

function lookElsewhere(cited: Excerpt, document: Document): Sighting[] {
  const subject = subjectOf(cited);
  // A short method such as a getter is common; a short constant or function of the same name is not.
  const telling = isDistinctive(cited) || (subject?.path.length === 1 && subject.name.length >= 5);
  if (!telling) return [];
  const exact = exactCopies(cited, document);
  const copies = (exact.length ? exact : reformattedCopies(cited, document))
    .slice(0, 10)
    .filter((copy) => inSameState(cited, copy));
  if (copies.length) return copies.map((copy) => ({ ...copy, likeness: 1, named: subject !== undefined }));
  // Parsing is the slow part, so a file has to have lines that come close first.
  const close = likeLines(cited, document).filter(({ likeness }) => likeness >= ALIKE.named);
  const alike = close.length && subject ? lookalikes(cited, document) : close;
  return strongest(alike.filter(({ likeness, named }) => likeness >= (named ? ALIKE.named : ALIKE.elsewhere)));
}

export function sightingsElsewhere(cited: Excerpt, document: Document): Sighting[] {
  const look = () => lookElsewhere(cited, document).map(withoutDocument);
  return recalled('sightings', [cited, document.whole], look).map((sighting) => ({ ...sighting, document }));
}

/** Whether a sighting is better explained by something else that was there at the pin. */
export function existedAtPin(cited: Excerpt, sighting: Sighting, earlier: Document[]): boolean {
  return earlier.some((document) => {
    const isOther = (span: Span) => document !== cited.document || !overlaps(span, cited.span);
    if (exactSpans(sighting, document).some(isOther)) return true;
    // A short definition has the same letters as any use of its name.
    const isCopy = (span: Span) => isDistinctive(cited) || sameness(cited, document.at(span));
    if (sighting.match !== 'different') return sameLetterSpans(cited, document).filter(isOther).some(isCopy);
    const taken = (line: number) => !isOther([line, line]);
    return lookalikes(sighting, document, taken).some(
      ({ span, likeness }) => isOther(span) && likeness >= sighting.likeness,
    );
  });
}

/** The one sighting that is the code. Of several equally good ones, none is. */
export function chooseSighting(
  cited: Excerpt,
  sightings: Sighting[],
  home?: Document,
): Sighting | Sighting[] | undefined {
  const distanceTo = ({ document }: Sighting) =>
    document === home ? 0 : pathDistance((home ?? cited.document).file, document.file);
  const copies = sightings.filter(({ match }) => match !== 'different');
  const changed = ranked(
    sightings.filter(({ match }) => match === 'different'),
    (sighting) => strength(sighting) + (sighting.document === home ? 0.2 : 0) - 0.01 * distanceTo(sighting),
  );
  const [copy] = copies;
  if (!copy) return changed[0];
  // The code lives on nearby in another form, and the copy further away is a keepsake.
  const nearestCopy = Math.min(...copies.map(distanceTo));
  const livesOn = changed.find(
    (other) =>
      other.likeness >= (other.named ? ALIKE.elsewhere : 0.8) &&
      Math.floor(distanceTo(other)) < Math.floor(nearestCopy),
  );
  return livesOn ?? (copies.length === 1 ? copy : copies);
}

/** The definition around some lines, if it left their file too. Lines too short to follow alone go where it goes. */
export function lostScope(cited: Excerpt, home: Document | undefined): Excerpt | undefined {
  const scope = scopeOf(cited);
  const isLost = scope && !coversScope(cited, scope) && !(home && counterpart(cited.document, scope, home));
  return isLost ? cited.document.at(scope.span) : undefined;
}
