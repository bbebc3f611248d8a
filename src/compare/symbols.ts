// Which definitions a name means, and which one is around some lines.
import { unique } from '../collections.ts';
import { wordPattern } from '../words.ts';
import { contains, type Document, type Excerpt, lettersOf, looksLikeComment, withoutBlankEnds } from './document.ts';
import type { Definition } from './syntax/definitions.ts';

export function fullName({ path }: Definition): string {
  return path.join('.');
}

export function definitionsOf(document: Document, options?: { variables: boolean }): Definition[] {
  return document.syntax?.definitions(options) ?? [];
}

/** `Pool.take`, `Pool::take`, `Pool#take`, `(*Pool).take` and `Pool.take()` are one name. */
export function nameParts(written: string): string[] {
  return written
    .replace(/^\(\*?(\w+)\)/, '$1')
    .replace(/\(.*\)$/, '')
    .split(/::|[.#]/)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function holdsWord({ text }: Document, word: string): boolean {
  return wordPattern(word).test(text);
}

export function headingsNamed(document: Document, written: string): Definition[] {
  const loosely = (text: string) =>
    text
      .replace(/\]\([^)]*\)/g, '')
      .replace(/[^\p{L}\p{N}]/gu, '')
      .toLowerCase();
  const name = written.replace(/\s+/g, ' ');
  const sections = definitionsOf(document);
  const exact = sections.filter((section) => section.name === name);
  // `1-2` is lines, even where a heading says 1.2.
  if (exact.length || !lettersOf(name)) return exact;
  return sections.filter((section) => loosely(section.name) === loosely(name));
}

function outermost(definitions: Definition[]): Definition[] {
  const names = new Set(definitions.map(fullName));
  return definitions.filter(({ path }) => !path.some((_, depth) => names.has(path.slice(0, depth).join('.'))));
}

/** What a written name means: the closest fit, with every overload. */
function resolveName(document: Document, written: string): Definition[] {
  if (document.syntax?.hasHeadings) return headingsNamed(document, written);
  const parts = nameParts(written);
  const isSuffix = ({ path }: Definition) => parts.every((part, i) => path.at(i - parts.length) === part);
  const isWithin = ({ path }: Definition) =>
    path.reduce((found, part) => found + Number(part === parts[found]), 0) === parts.length;
  for (const variables of [false, true]) {
    const named = definitionsOf(document, { variables }).filter(({ name }) => name === parts.at(-1));
    for (const pool of [named.filter(({ local }) => !local), named]) {
      const fits = [
        pool.filter((found) => found.path.length === parts.length && isSuffix(found)),
        pool.filter(isSuffix),
        pool.filter(isWithin),
      ];
      const closest = fits.find((fit) => fit.length);
      if (closest) return outermost(closest);
    }
  }
  return [];
}

/** At the pin, an owner that matches nothing is ignored if only one thing has the bare name. */
export function resolveAtPin(document: Document, written: string): Definition[] | 'ambiguous' {
  const found = resolveName(document, written);
  if (found.length || document.syntax?.hasHeadings) return found;
  const bare = resolveName(document, nameParts(written).at(-1) ?? '');
  return unique(bare.map(fullName)).length > 1 ? 'ambiguous' : bare;
}

/** A name for `wanted` in `document`: `written` if that still means them, else one in its style. */
export function nameFor(document: Document, wanted: Definition[], written: string): string {
  const [first] = wanted;
  const names = new Set(wanted.map(fullName));
  const fits = (name: string) => {
    const found = resolveAtPin(document, name);
    if (found === 'ambiguous' || !found.some((definition) => names.has(fullName(definition)))) return false;
    return first?.kind === 'section' || found.every((definition) => names.has(fullName(definition)));
  };
  if (!first || (fits(written) && resolveName(document, written).length)) return written;
  if (first.kind === 'section') return first.name;
  const separator = written.includes('::') ? '::' : '.';
  const tails = first.path.map((_, i) => first.path.slice(-Math.max(i + 1, nameParts(written).length)).join(separator));
  return tails.find(fits) ?? first.path.join(separator);
}

/** The innermost definition that holds the excerpt. The comment above a definition counts as inside it. */
export function scopeOf(excerpt: Excerpt): Definition | undefined {
  const { document } = excerpt;
  const [first, last] = withoutBlankEnds(excerpt);
  let code = first;
  while (code < last && looksLikeComment(document.keys[code - 1] ?? '') && !document.syntax?.hasHeadings) code++;
  const around = definitionsOf(document).filter(({ span }) => contains(span, [code, last]));
  // The line `a = { b: 1 }` is all of `a`, and more than `b`.
  return around.find(({ span }) => String(span) === String(around.at(-1)?.span));
}

/** Whether the excerpt is all of its scope, give or take the attributes above the name. */
export function coversScope(excerpt: Excerpt, { span, line }: Definition): boolean {
  return contains(excerpt.span, [line, span[1]]);
}
