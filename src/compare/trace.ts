import { ranked } from '../collections.ts';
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

/** Text that may be the cited code, and the share of the code's lines that it has. */
export interface Trace {
  text: string;
  kept: number;
}

/** The likeliest of several. */
export function likeliest(traces: (Trace | undefined)[]): Trace | undefined {
  return ranked(
    traces.filter((trace) => trace !== undefined),
    ({ kept }) => kept,
  )[0];
}

/** The cited code in some version between the pin and now, going by the versions at either end. */
export function traceIn(version: Document, ends: Excerpt[]): Trace | undefined {
  const same = ends.find((end) => exactSpans(end, version).length === 1 && exactSpans(end, end.document).length === 1);
  if (same) return { text: textOf(same), kept: Number.POSITIVE_INFINITY };
  return likeliest(
    ends.map((end) => {
      const { span, kept } = projectionIn(version, end);
      return span && { text: textOf(version.at(span)), kept };
    }),
  );
}
