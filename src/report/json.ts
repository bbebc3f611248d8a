import type { Report } from '../verify/report.ts';

/** In pieces, a note at a time, so that a large report is never held as one text. */
export function* renderJson({ notes, ...head }: Report): Generator<string> {
  yield `${JSON.stringify(head).slice(0, -1)},"notes":[`;
  for (const [i, note] of notes.entries()) {
    // JSON leaves these controls as they are, and a terminal obeys them.
    yield `${i ? ',' : ''}\n${JSON.stringify(note).replace(/[\x7f-\x9f]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`)}`;
  }
  yield '\n]}\n';
}
