import { Alignment } from './alignment.ts';
import { exactSpans } from './copies.ts';
import { type Document, type Excerpt, type Span, textOf } from './document.ts';
import { recalled } from './recall.ts';

/** What stands in the lines' place in another version of their file, and what share of them is left. */
export function projectionIn(version: Document, lines: Excerpt): { span?: Span; kept: number } {
  return recalled('projection', [lines, version.whole], () => {
    const alignment = Alignment.of(lines.document.whole, version.whole);
    return { span: alignment.project(lines.span), kept: alignment.kept(lines.span) };
  });
}

/** The text of the cited code in some version between the pin and now, going by the versions at either end. */
export function textIn(version: Document, ends: Excerpt[]): string | undefined {
  for (const end of ends) {
    if (exactSpans(end, version).length === 1 && exactSpans(end, end.document).length === 1) return textOf(end);
  }
  const guesses = ends.map((end) => projectionIn(version, end));
  const span = guesses.filter((guess) => guess.span).sort((a, b) => b.kept - a.kept)[0]?.span;
  return span && textOf(version.at(span));
}
