// The dashboard's body. Each line is keyed by its note and section, so that a run for some notes can keep the others'.
import { digest } from '../../digest.ts';
import { blocks, folded } from '../../markdown.ts';
import { fitted } from '../../report/evidence.ts';
import { type MarkerOf, withMarker, writeMarker } from '../marker.ts';
import { MOST_BODY } from '../model.ts';

export const DASHBOARD_TITLE = 'Source verification dashboard';

const SECTIONS = {
  review: ['Needs review', ''],
  waiting: [
    'Waiting for a free slot',
    'Their cited code changed too. They open as others are settled, up to `maxOpen` at a time.',
  ],
  links: ['Links whose code changed', 'See the diffs with `reverify check <file>`.'],
  blocked: ['Blocked', 'These could not be checked or renewed, so nothing is claimed about them.'],
  dismissed: ['Dismissed', 'Closed without merging.'],
  stale: [
    'Already marked stale',
    'Only a person makes these current again: `reverify check <note>`, then `reverify accept <note>`.',
  ],
  skipped: ['Skipped', ''],
  frozen: ['Frozen citations whose code has since changed', 'They cite the past, and stay true of it.'],
} as const;

export type Section = keyof typeof SECTIONS;

export interface Entry {
  section: Section;
  /** `noteKey` of its file. */
  note: string;
  text: string;
  /** Of an entry that is reason to reopen the dashboard when it first appears. */
  news?: string;
}

const READ_UP_TO = /^<!-- reverify:read (\d{4}-\d\d-\d\d) -->\r?\n/m;
/** From this day on, everything that was closed is read again. */
const THE_BEGINNING = '2000-01-01';

export function noteKey(file: string): string {
  return digest(file).slice(0, 8);
}

/** Stands for the number of something that is opened in the same run. No other text can hold a NUL. */
export function pendingNumber(key: string): string {
  return `\0${key}\0`;
}

export function withNumbers(body: string, describe: (key: string) => string): string {
  return body.replace(/\0(\w*)\0/g, (_, key: string) => describe(key));
}

export function entriesIn(body: string): Entry[] {
  const lines = body.matchAll(/^- (.*) <!-- (\w+):(\w+):(\w*) -->\r?$/gm);
  return Array.from(lines).flatMap(([, text = '', section = '', note = '', news]) =>
    Object.hasOwn(SECTIONS, section) ? [{ section: section as Section, note, text, news: news || undefined }] : [],
  );
}

/** The day up to which the dashboard's memory has taken in what was closed. */
export function readUpTo(body: string | undefined): string | undefined {
  return READ_UP_TO.exec(body ?? '')?.[1];
}

/** That day alone is no reason to write. */
export function sameDashboard(a: string, b: string): boolean {
  const essence = (body: string) => body.replace(READ_UP_TO, '').replaceAll('\r\n', '\n').trim();
  return essence(a) === essence(b);
}

export function dashboardBody(entries: Entry[], memory: MarkerOf<'dashboard'>, upTo: string | undefined): string {
  // Memory that does not fit is given up, at the price of reading the whole history each night.
  const fits = writeMarker(memory).length < MOST_BODY / 2;
  const day = fits ? upTo : THE_BEGINNING;
  return fitted(MOST_BODY - 4000, ({ items }) => {
    const sections = Object.entries(SECTIONS).map(([section, [title, explanation]]) => {
      const lines = entries
        .filter((entry) => entry.section === section)
        .map(({ text, note, news = '' }) => `- ${text} <!-- ${section}:${note}:${news} -->`)
        .sort();
      const list = blocks(
        explanation,
        [...lines.slice(0, items), ...(lines.length > items ? [`- and ${lines.length - items} more`] : [])].join('\n'),
      );
      if (!lines.length) return false;
      return section === 'frozen'
        ? folded(`${title} (${lines.length})`, list)
        : blocks(`### ${title} (${lines.length})`, list);
    });
    const lead = entries.length
      ? 'What reverify found when it last compared the notes with the code that they cite.'
      : 'Nothing needs attention.';
    const footer = '_The bot rewrites this issue. If you close it, it reopens only for something new._';
    const text = blocks(lead, sections, footer, `<!-- reverify:read ${day ?? THE_BEGINNING} -->`);
    return withMarker(text, fits ? memory : { ...memory, closures: [] });
  });
}
