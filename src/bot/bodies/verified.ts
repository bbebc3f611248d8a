// The body of the verified pull request. Each note has a keyed part, which later runs can carry over as it is.
import { blocks, bullets, code, counted, plain } from '../../markdown.ts';
import { FULL, nearbyBlocks } from '../../report/evidence.ts';
import { holds, type NoteReport } from '../../verify/report.ts';
import { type MarkerOf, withMarker } from '../marker.ts';
import { MOST_BODY } from '../model.ts';

export interface Part {
  text: string;
  /** It has diffs, which must be shown in full. */
  nearby: boolean;
}

/** What the parts with diffs may take up together. */
export const ROOM_FOR_DIFFS = MOST_BODY - 4000;

function tally(sources: NoteReport['sources']): string {
  return [...Map.groupBy(sources, ({ verdict }) => verdict)]
    .map(([verdict, { length }]) => `${length} ${verdict}`)
    .join(', ');
}

export function partFor(report: NoteReport, key: string): Part {
  const skipped = report.sources.filter((source) => !holds(source));
  const file = code(report.file, 300);
  const line = `${tally(report.sources.filter(holds))}${skipped.length ? `; not compared: ${tally(skipped)}` : ''}`;
  const diffs = report.sources.flatMap((source) => nearbyBlocks(source, FULL));
  if (!diffs.length) return { nearby: false, text: `- ${file}: ${line} <!-- note:${key} -->` };
  const claim = report.summary && `> ${plain(report.summary)}`;
  return {
    nearby: true,
    text: blocks(`<!-- note:${key} -->`, `#### ${file}`, claim, diffs, `Sources: ${line}.`, '<!-- /note -->'),
  };
}

export function partsIn(body: string): Map<string, Part> {
  const parts = body
    .replaceAll('\r\n', '\n')
    .matchAll(/^<!-- note:(\w+) -->\n[\s\S]*?\n<!-- \/note -->$|^- .* <!-- note:(\w+) -->$/gm);
  return new Map(
    Array.from(parts, ([text, withDiffs, listed]) => [withDiffs ?? listed ?? '', { text, nearby: Boolean(withDiffs) }]),
  );
}

export function verifiedTitle(count: number): string {
  return `Renew ${counted(count, 'verified note')}`;
}

/** A note without a part was left out of an earlier body for its length, and is only counted. */
export function verifiedBody(parts: (Part | undefined)[], marker: MarkerOf<'verified'>, days: number): string {
  const withDiffs = parts.flatMap((part) => (part?.nearby ? [part.text] : []));
  let room = MOST_BODY - 2000 - withDiffs.join('\n\n').length;
  const listed = parts.flatMap((part) => {
    if (!part || part.nearby) return [];
    room -= part.text.length + 1;
    return room > 0 ? [part.text] : [];
  });
  const unlisted = parts.length - withDiffs.length - listed.length;
  const body = blocks(
    `The code that ${parts.length === 1 ? 'this note cites' : `these ${parts.length} notes cite`} is the same at the latest commit as at the pin.`,
    withDiffs.length > 0 && [
      '### Read first: code nearby changed',
      'The cited lines hold, but code around them does not. After the re-pin, these changes are not shown again.',
      ...withDiffs,
    ],
    listed.length + unlisted > 0 && [
      '### Compared, with no change nearby',
      [...listed, ...(unlisted ? [`- and ${unlisted} more; see the changed files`] : [])].join('\n'),
    ],
    '### What to do',
    bullets([
      '**Merge** to move the pins and renew `lastVerified`.',
      days
        ? `**Close** to hear nothing of renewals for ${counted(days, 'day')}.`
        : '**Close** to have it made anew by the next run.',
    ]),
  );
  return withMarker(body, marker);
}

export function noLongerHoldComment(files: string[], codes: string[]): string {
  const lead =
    'Code that these notes cite has changed since this was written. A person has pushed here, so the bot leaves the branch as it is:';
  return withMarker(
    blocks(
      lead,
      bullets(
        files.map((file) => code(file, 300)),
        100,
      ),
    ),
    { kind: 'comment', code: codes },
  );
}
