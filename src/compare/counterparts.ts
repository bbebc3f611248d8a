// Which definition became which.
import { once, ranked } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { contextScore } from './copies.ts';
import { type Document, textOf } from './document.ts';
import { similarity } from './similarity.ts';
import { definitionsOf, fullName } from './symbols.ts';
import type { Definition } from './syntax/definitions.ts';

/** Below this, a definition of the same name under another owner is another definition. */
const LEAST_ALIKE_BY_NAME = 0.35;
const MOST_PAIRS_SCORED = 40_000;
/** What a letter of the surroundings counts for. A deleted overload's neighbour moves into its surroundings. */
const TIE_BREAK = 1e-5;

type Pair = [old: Definition, fresh: Definition | undefined];

/** The share of their owners that have the same name, counted from the innermost. */
function sharedOwners(a: Definition, b: Definition): number {
  const same = a.path.slice(0, -1).filter((owner, i) => owner === b.path.at(i - a.path.length));
  return same.length / Math.max(a.path.length, b.path.length);
}

/** Definitions of one bare name in two versions. Each step pairs some of those that are left. */
class Pairing {
  readonly pairs = new Map<Definition, Definition>();

  constructor(
    private readonly before: Document,
    private readonly after: Document,
    private old: Definition[],
    private fresh: Definition[],
  ) {
    const nameAndText = (definition: Definition, document: Document) =>
      `${fullName(definition)}\n${textOf(document.at(definition.span))}`;
    this.pairInOrder(fullName, ([a, twin]) => !twin && (a?.kind !== 'section' || fresh.length === 1));
    this.pairInOrder(nameAndText, ([, twin]) => !twin);
    this.pairInPlace();
    // Pairing in order may leave few enough to score.
    if (this.old.length * this.fresh.length > MOST_PAIRS_SCORED) this.pairInOrder(nameAndText, () => true);
    if (this.old.length * this.fresh.length <= MOST_PAIRS_SCORED) this.pairBest();
  }

  private add(candidates: Pair[]): void {
    const taken = new Set<Definition>();
    for (const [a, b] of candidates) {
      if (!b || this.pairs.has(a) || taken.has(b)) continue;
      this.pairs.set(a, b);
      taken.add(b);
    }
    this.old = this.old.filter((a) => !this.pairs.has(a));
    this.fresh = this.fresh.filter((b) => !taken.has(b));
  }

  /** Those of a key that as many have on both sides. */
  private pairInOrder(
    keyOf: (definition: Definition, of: Document) => string,
    may: (old: Definition[]) => boolean,
  ): void {
    const freshByKey = Map.groupBy(this.fresh, (b) => keyOf(b, this.after));
    this.add(
      [...Map.groupBy(this.old, (a) => keyOf(a, this.before))].flatMap(([key, old]) => {
        const fresh = freshByKey.get(key);
        return old.length === fresh?.length && may(old) ? old.map((a, i): Pair => [a, fresh[i]]) : [];
      }),
    );
  }

  /** Those that have not left their neighbours. */
  private pairInPlace(): void {
    if (!this.old.length || !this.fresh.length) return;
    const alignment = Alignment.of(this.before.whole, this.after.whole);
    const freshByPlace = Map.groupBy(this.fresh, (b) => `${b.line} ${fullName(b)}`);
    const staying = this.old.filter(
      ({ span, line, kind }) => kind !== 'section' && alignment.lineOf(line) && alignment.isFramed(span),
    );
    this.add(staying.map((a) => [a, freshByPlace.get(`${alignment.lineOf(a.line)} ${fullName(a)}`)?.shift()]));
  }

  private pairBest(): void {
    const { before, after, old, fresh } = this;
    const owners = once(() => new Set(after.syntax?.whole.definitions().map(fullName)));
    const olds = old.map((a) => ({ a, was: before.at(a.span) }));
    const news = fresh.map((b) => ({ b, is: after.at(b.span) }));
    const scored = olds.flatMap(({ a, was }) =>
      news.flatMap(({ b, is }) => {
        const alike = similarity(was, is);
        const samePath = fullName(a) === fullName(b);
        const ownerRenamed = () =>
          a.path.length > 1 && a.path.length === b.path.length && !owners().has(a.path.slice(0, -1).join('.'));
        if (!samePath && (a.local !== b.local || (alike < LEAST_ALIKE_BY_NAME && !ownerRenamed()))) return [];
        const sameSignature = before.keys[a.line - 1] === after.keys[b.line - 1];
        // A changelog's sections slide under new headings, so there the text counts for more than the place.
        const place = a.kind === 'section' ? 0.2 : 1;
        const samePlace = samePath ? place : (place / 2) * sharedOwners(a, b);
        return [{ a, b, score: alike + samePlace + (sameSignature ? 0.5 : 0) + contextScore(was, is) * TIE_BREAK }];
      }),
    );
    this.add(ranked(scored, ({ score }) => score).map(({ a, b }) => [a, b]));
  }
}

const pairings = new WeakMap<Document, WeakMap<Document, Map<string, Pairing>>>();

/** What became of a definition, if one of its name is still there. */
export function counterpart(before: Document, definition: Definition, after: Document): Definition | undefined {
  const variables = definition.local && definition.kind === 'value';
  const named = (document: Document) =>
    definitionsOf(document, { variables }).filter(({ name }) => name === definition.name);
  const byName = pairings.getOrInsertComputed(before, () => new WeakMap()).getOrInsertComputed(after, () => new Map());
  return byName
    .getOrInsertComputed(
      `${variables} ${definition.name}`,
      () => new Pairing(before, after, named(before), named(after)),
    )
    .pairs.get(definition);
}
