import { Alignment } from './alignment.ts';
import { exactSpans } from './copies.ts';
import { type Document, type Excerpt, textOf } from './document.ts';
import { recalled } from './recall.ts';

/** The text of the cited code in some version between the pin and now, going by the versions at either end. */
export function textIn(version: Document, ends: Excerpt[]): string | undefined {
  for (const end of ends) {
    if (exactSpans(end, version).length === 1 && exactSpans(end, end.document).length === 1) return textOf(end);
  }
  const guesses = ends.map((end) =>
    recalled('projection', [end, version.whole], () => {
      const alignment = Alignment.of(end.document.whole, version.whole);
      return { span: alignment.project(end.span), kept: alignment.kept(end.span) };
    }),
  );
  const span = guesses.filter((guess) => guess.span).sort((a, b) => b.kept - a.kept)[0]?.span;
  return span && textOf(version.at(span));
}
