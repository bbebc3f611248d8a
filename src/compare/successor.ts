// Which new file a deleted file became.
import { ranked } from '../collections.ts';
import { baseName, pathDistance } from './candidates.ts';
import { isDistinctive } from './copies.ts';
import { type Document, type Excerpt, looksLikeComment } from './document.ts';
import { recalled } from './recall.ts';
import { similarity } from './similarity.ts';

const ALIKE_UNDER_SAME_NAME = 0.25;
const ALIKE_UNDER_OTHER_NAME = 0.5;
/** A nearer file under another name must be nearly as alike as the best, or it is only a sibling. */
const SIBLING_MARGIN = 0.2;
const MOST_CHARACTERS_SCORED = 2 ** 20;

/** Licence headers and imports make any two files of a project look alike. */
function body(document: Document): Excerpt {
  const start = document.keys.findIndex(
    (key) => !looksLikeComment(key) && !/^(import|from|package|using|use)\b/.test(key),
  );
  return start < 0 || document.syntax?.hasHeadings ? document.whole : document.at([start + 1, document.lines.length]);
}

function likeness(a: Document, b: Document): number {
  if (a.text === b.text) return 1;
  if (a.isBinary || b.isBinary) return 0;
  if (Math.max(a.text.length, b.text.length) > MOST_CHARACTERS_SCORED)
    return baseName(a.file) === baseName(b.file) ? ALIKE_UNDER_SAME_NAME : 0;
  return recalled('likeness', [a.whole, b.whole], () => Math.min(0.999, similarity(body(a), body(b))));
}

export function plausibleSuccessors(old: Document, candidates: Document[]): Document[] {
  const best = Math.max(0, ...candidates.map((candidate) => likeness(old, candidate)));
  return candidates.filter((candidate) => {
    const alike = likeness(old, candidate);
    if (baseName(candidate.file) === baseName(old.file)) return alike >= ALIKE_UNDER_SAME_NAME;
    return alike >= Math.max(ALIKE_UNDER_OTHER_NAME, best - SIBLING_MARGIN) && isDistinctive(old.whole);
  });
}

/**
 * The nearest of the plausible files that no other deleted file explains as well. Old copies live on as fixtures,
 * so of two that are about as near, the one that differs counts. `ambiguous` if nothing tells them apart.
 */
export function chooseSuccessor(
  old: Document,
  candidates: { document: Document; rivals: Document[] }[],
): Document | 'ambiguous' | undefined {
  const claim = (from: Document, to: Document) =>
    likeness(from, to) -
    0.05 * pathDistance(from.file, to.file) +
    (baseName(from.file) === baseName(to.file) ? 0.2 : 0);
  const own = candidates.filter(({ document, rivals }) =>
    rivals.every((rival) => claim(rival, document) < claim(old, document)),
  );
  const distanceTo = (document: Document) => pathDistance(old.file, document.file);
  const [nearest, ...others] = ranked(
    own.map(({ document }) => document),
    (document) => -distanceTo(document),
  );
  if (!nearest) return undefined;
  const steps = (document: Document) => Math.ceil(distanceTo(document));
  const asNear = [nearest, ...others.filter((other) => steps(other) === steps(nearest))];
  const sameName = asNear.filter(({ file }) => baseName(file) === baseName(old.file));
  const tied = sameName.length && likeness(old, nearest) < 1 ? sameName : asNear;
  const differing = tied.filter((document) => likeness(old, document) < 1);
  if (differing.length) return ranked(differing, (document) => likeness(old, document))[0];
  return tied.length > 1 ? 'ambiguous' : nearest;
}
