// The life of a stale note's pull request or issue. The first row that fits decides.

export interface Facts {
  /** Whether a pull request or an issue for the note is open. */
  open: boolean;
  /** `unknown`: an outage, a broken source or an unreadable note. `settled`: it holds, was set aside or was deleted. */
  note: 'stale' | 'settled' | 'unknown';
  /** Its box is ticked, and the note still cites what the body showed. */
  ticked: boolean;
  /** A person has pushed to its branch. */
  pushed: boolean;
  /** What has changed since its body was written. */
  news: 'nothing' | 'note' | 'code';
  /** How the last one ended, if that still counts. `accepted`: ticked and merged before the bot could act. */
  last: 'nothing' | 'dismissed' | 'accepted';
}

export type Move =
  'repin' | 'leave' | 'comment' | 'close' | 'rewrite' | 'propose-repin' | 'stay-closed' | 'open' | 'none';

// biome-ignore format: a table
const TABLE: [Partial<Facts>, Move][] = [
  [{ open: true,  ticked: true },                      'repin'],
  [{ open: true,  note: 'unknown' },                   'leave'],
  [{ open: true,  pushed: true,  news: 'code' },       'comment'],
  [{ open: true,  pushed: true },                      'leave'],
  [{ open: true,  note: 'settled' },                   'close'],
  [{ open: true,  news: 'nothing' },                   'leave'],
  [{ open: true },                                     'rewrite'],
  [{ open: false, last: 'accepted' },                  'propose-repin'],
  [{ open: false, last: 'dismissed' },                 'stay-closed'],
  [{ open: false, note: 'stale' },                     'open'],
];

export function moveFor(facts: Facts): Move {
  const fits = (row: Partial<Facts>) =>
    Object.entries(row).every(([fact, value]) => facts[fact as keyof Facts] === value);
  return TABLE.find(([row]) => fits(row))?.[1] ?? 'none';
}
