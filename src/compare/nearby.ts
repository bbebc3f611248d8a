// Changes around code that holds: in the function that it is in, and in the definitions that it names.
import { sameness } from './copies.ts';
import { counterpart } from './counterparts.ts';
import { diffOf } from './diff.ts';
import { contains, type Excerpt, overlaps, textOf, withoutBlankEnds } from './document.ts';
import { coversScope, definitionsOf, fullName } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';
import { inMacro } from './syntax/macros.ts';

export interface Nearby {
  symbol: string;
  diff: string;
}

const isAround = (outer: Definition, excerpt: Excerpt) =>
  contains(outer.span, excerpt.span) && !coversScope(excerpt, outer);

function functionAround(excerpt: Excerpt): Definition | undefined {
  return definitionsOf(excerpt.document).findLast((outer) => outer.kind === 'function' && isAround(outer, excerpt));
}

/** Other functions in which the range starts or ends. Even one that it has whole can gain a decorator, or last lines. */
function functionsAtEdges(excerpt: Excerpt): Definition[] {
  const edges = withoutBlankEnds(excerpt);
  const isAtEdge = (other: Definition) =>
    edges.some((line) => contains(other.span, [line, line])) && !isAround(other, excerpt);
  return definitionsOf(excerpt.document).filter(
    (other) => other.kind === 'function' && !other.local && isAtEdge(other),
  );
}

/** A member counts only if the code is beside it or names its owner: `session.close()` is not `Gate.close`. */
function namedBy({ document, span }: Excerpt): Definition[] {
  const words = new Set(textOf({ document, span }).match(/[\p{L}_$][\p{L}\p{N}_$]*/gu));
  const all = definitionsOf(document);
  const around = all.filter((outer) => overlaps(outer.span, span));
  const owners = new Set(around.flatMap(({ path }) => path));
  // The rows of a table all have the same keys, and one row does not name the others.
  const ownKeys = new Set(around.filter(({ kind }) => kind === 'value').map(fullName));
  return all.filter(({ name, path, kind, local, span: own }) => {
    if (kind === 'section' || !words.has(name) || overlaps(own, span)) return false;
    if (path.length > 1 && ownKeys.has(path.join('.'))) return false;
    const owner = path.at(-2);
    return owner === undefined ? !local : owners.has(owner) || (!local && words.has(owner));
  });
}

function usesInCode({ document, span }: Excerpt, name: string): boolean {
  const spellings = [name, `#${name}`, inMacro(name)];
  return (
    document.syntax
      ?.tokens(span)
      .some(({ text }) => spellings.includes(text) || (text.startsWith('\0"') && text.includes(`{${name}`))) ?? false
  );
}

export function nearbyChanges(cited: Excerpt, now: Excerpt): Nearby[] {
  const [before, after] = [cited.document, now.document];
  if (before.text === after.text) return [];
  const changed = (old: Definition, fresh = counterpart(before, old, after)) => {
    // What stayed behind in the old file is not missing from the new one.
    if (fresh ? sameness(before.at(old.span), after.at(fresh.span)) : before.file !== after.file) return [];
    return [{ old, fresh }];
  };
  const around = functionAround(cited);
  const enclosing = [
    ...(around ? changed(around, functionAround(now)) : []),
    ...functionsAtEdges(cited).flatMap((old) => changed(old)),
  ];
  const named = namedBy(cited)
    .flatMap((old) => changed(old))
    .filter(({ old }) => usesInCode(now, old.name));
  const all = [...enclosing, ...named];
  return all
    .filter(
      ({ old }) =>
        !all.some(
          (outer) => outer.old !== old && contains(outer.old.span, old.span) && !contains(old.span, outer.old.span),
        ),
    )
    .map(({ old, fresh }) => ({
      symbol: fullName(old),
      diff: diffOf(before.at(old.span), fresh && after.at(fresh.span)),
    }));
}
