import { ranked } from '../collections.ts';
import { Alignment } from './alignment.ts';
import { exactSpans } from './copies.ts';
import { type Document, type Excerpt, type Span, textOf } from './document.ts';
import { recalled } from './recall.ts';
import { bestWindow } from './similarity.ts';

/** What stands in the lines' place in another version of their file, and what share of them is left. */
export function projectionIn(version: Document, lines: Excerpt): { span?: Span; kept: number } {
  return recalled('projection', [lines, version.whole], () => {
    const alignment = Alignment.of(lines.document.whole, version.whole);
    return { span: alignment.project(lines.span), kept: alignment.kept(lines.span) };
  });
}

/** The same for lines that changed their place in the file, which lining the files up does not find. */
function lookalikeIn(version: Document, lines: Excerpt): ReturnType<typeof projectionIn> {
  return recalled('lookalike', [lines, version.whole], () => {
    const taken = Alignment.of(lines.document.whole, version.whole).takenOutside(lines.span);
    const span = bestWindow(lines, version.whole, taken);
    // A window can grow into a twin above it.
    if (!span || taken(span[0])) return { kept: 0 };
    return { span, kept: Alignment.of(lines, version.at(span)).kept(lines.span) };
  });
}

/** Text that may be the cited code, and the share of the code's lines that it has. */
export interface Trace {
  text: string;
  kept: number;
}

/** Fewer shared lines may be chance. */
export const isRecognised = ({ kept }: Trace) => kept >= 0.5;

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
  const tracesBy = (find: typeof projectionIn) =>
    ends.flatMap((end) => {
      const { span, kept } = find(version, end);
      return span ? [{ text: textOf(version.at(span)), kept }] : [];
    });
  const inPlace = likeliest(tracesBy(projectionIn));
  // What is like code that is gone is only its sibling.
  if (ends.length < 2 || (inPlace && isRecognised(inPlace))) return inPlace;
  return likeliest(tracesBy(lookalikeIn).filter(isRecognised)) ?? inPlace;
}
