import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dayOf } from '../dates.ts';
import { messageOf, UsageError } from '../errors.ts';
import { checkoutGit } from '../git/checkout.ts';
import { diskTree } from '../notes/disk.ts';
import type { Note } from '../notes/note.ts';
import { findNotes } from '../notes/select.ts';
import { parseForgeUrl } from '../notes/url.ts';
import type { Context } from '../verify/citations.ts';
import { type Checked, type Scope, verifyNotes } from '../verify/notes.ts';
import { showingOf } from '../verify/outcome.ts';
import type { Report } from '../verify/report.ts';
import { isHttp } from '../words.ts';
import { selectRemembered } from './remembered-notes.ts';
import { saveShowing } from './shown.ts';

/** A permalink on the command line is a note with one source and no file. */
function permalinkNote(url: string): Note {
  if (!parseForgeUrl(url)?.file) {
    throw new UsageError(
      `${url} is not a permalink: it needs a commit's hash and a file, as in …/blob/<sha>/file#L12-L17`,
    );
  }
  return { file: url, id: url, kind: 'links', bytes: Buffer.alloc(0), sources: [{ url, line: 1 }], quotes: [] };
}

/** The shards' reports: JSON files, or folders of them. A folder that no shard wrote to has none. */
export function readReports(cwd: string, paths: string[]): Report[] {
  const files = paths.flatMap((name) => {
    const path = resolve(cwd, name);
    if (!existsSync(path)) return [];
    if (!statSync(path).isDirectory()) return [path];
    return readdirSync(path, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.json'))
      .map((file) => join(path, file));
  });
  return files.map((file) => {
    try {
      const report: Report = JSON.parse(readFileSync(file, 'utf8'));
      if (report.version !== 1 || !report.notes.every(({ sources }) => Array.isArray(sources)))
        throw new Error('its version is not 1');
      return report;
    } catch (error) {
      throw new UsageError(`${file} is not a report of "check --format json": ${messageOf(error)}`);
    }
  });
}

/** Checks the notes on disk. What a named note showed is kept for `accept`. */
export async function check(names: string[], context: Context, scope: Omit<Scope, 'named'> = {}): Promise<Checked[]> {
  const local = names.filter((name) => !isHttp(name));
  const notes = local.length || !names.length ? await selectRemembered(diskTree(context.cwd), local, context) : [];
  const checked = await verifyNotes([...notes, ...names.filter(isHttp).map(permalinkNote)], context, {
    ...scope,
    named: names.length > 0,
  });
  for (const { note, report } of local.length ? checked.slice(0, notes.length) : []) {
    saveShowing(context, note, showingOf(note, report, dayOf(new Date())));
  }
  return checked;
}

/** The files of the notes that differ from a commit of the checkout. */
export async function changedNotes(since: string, { cwd, settings }: Context): Promise<string[]> {
  const listed = await checkoutGit(cwd, [
    'diff-index',
    '--cached',
    '--name-only',
    '--relative',
    '-z',
    '--end-of-options',
    since,
    '--',
  ]);
  if (listed === undefined)
    throw new UsageError(`the checkout has no commit ${since}; give the checkout step "fetch-depth: 2"`);
  const changed = new Set(listed.split('\0'));
  return (await findNotes(diskTree(cwd), settings)).map(({ file }) => file).filter((file) => changed.has(file));
}
