// Which definitions a name means, and which definition became which.
import { once, ranked, unique } from '../collections.ts';
import { wordPattern } from '../words.ts';
import {
  contains,
  type Document,
  type Excerpt,
  lettersOf,
  looksLikeComment,
  textOf,
  withoutBlankEnds,
} from './document.ts';
import { similarity } from './similarity.ts';
import type { Definition } from './syntax/definitions.ts';

/** Below this, a definition of the same name under another owner is another definition. */
const LEAST_ALIKE_BY_NAME = 0.35;
const MOST_PAIRS_SCORED = 40_000;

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

function pairUp(
  before: Document,
  after: Document,
  old: Definition[],
  fresh: Definition[],
): Map<Definition, Definition> {
  const pairs = new Map<Definition, Definition>();
  const [oldByName, freshByName] = [Map.groupBy(old, fullName), Map.groupBy(fresh, fullName)];
  const freshByText = Map.groupBy(
    fresh,
    (definition) => `${fullName(definition)}\n${textOf(after.at(definition.span))}`,
  );
  for (const definition of old) {
    const name = fullName(definition);
    const alone =
      oldByName.get(name)?.length === 1 &&
      freshByName.get(name)?.length === 1 &&
      (definition.kind !== 'section' || fresh.length === 1);
    const other = alone
      ? freshByName.get(name)?.[0]
      : freshByText.get(`${name}\n${textOf(before.at(definition.span))}`)?.shift();
    if (other) pairs.set(definition, other);
  }
  const taken = new Set(pairs.values());
  const [left, right] = [
    old.filter((definition) => !pairs.has(definition)),
    fresh.filter((definition) => !taken.has(definition)),
  ];
  if (left.length * right.length > MOST_PAIRS_SCORED) return pairs;
  const owners = once(() => new Set(after.syntax?.whole.definitions().map(fullName)));
  const scored = left.flatMap((a) =>
    right.flatMap((b) => {
      const alike = similarity(before.at(a.span), after.at(b.span));
      const samePath = fullName(a) === fullName(b);
      const ownerRenamed = () =>
        a.path.length > 1 && a.path.length === b.path.length && !owners().has(a.path.slice(0, -1).join('.'));
      if (!samePath && (a.local !== b.local || (alike < LEAST_ALIKE_BY_NAME && !ownerRenamed()))) return [];
      const sameSignature = before.keys[a.line - 1] === after.keys[b.line - 1];
      // A changelog's sections slide under new headings, so there the text counts for more than the place.
      const place = a.kind === 'section' ? 0.2 : 1;
      const samePlace = samePath ? place : a.path.at(-2) === b.path.at(-2) ? place / 2 : 0;
      return [{ a, b, score: alike + samePlace + (sameSignature ? 0.5 : 0) }];
    }),
  );
  for (const { a, b } of ranked(scored, ({ score }) => score)) {
    if (pairs.has(a) || taken.has(b)) continue;
    pairs.set(a, b);
    taken.add(b);
  }
  return pairs;
}

const pairings = new WeakMap<Document, WeakMap<Document, Map<string, Map<Definition, Definition>>>>();

/** What became of a definition, if one of its name is still there. Overloads are told apart by their text. */
export function counterpart(before: Document, definition: Definition, after: Document): Definition | undefined {
  const variables = definition.local && definition.kind === 'value';
  const named = (document: Document) =>
    definitionsOf(document, { variables }).filter(({ name }) => name === definition.name);
  const byName = pairings.getOrInsertComputed(before, () => new WeakMap()).getOrInsertComputed(after, () => new Map());
  return byName
    .getOrInsertComputed(`${variables} ${definition.name}`, () => pairUp(before, after, named(before), named(after)))
    .get(definition);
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
