// One repository's comparisons, in stages. Each stage fetches for all citations at once.
import { groupBy } from '../collections.ts';
import type { Document } from '../compare/document.ts';
import { judgeAtHome } from '../compare/judge.ts';

import { resolveTargets } from '../compare/targets.ts';
import type { Entry } from '../git/bare.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { type Part, possibleFiles, splitPath } from '../notes/path.ts';
import { Memo } from '../upstream/memo.ts';
import { type Lookup, readEntries } from '../upstream/trees.ts';
import { traceCommits } from './commits.ts';
import { findingOf, nearbyOf } from './finding.ts';
import { compareFolders } from './folders.ts';
import { type EntryItem, isTextItem, type Job, type Workspace } from './job.ts';
import { type Finding, holds, uncompared } from './report.ts';
import { followLost } from './search.ts';

interface CitedFile {
  job: Job;
  part: Part;
  before: Entry;
  after?: Entry;
}

function citedFiles(job: Job, lookup: Lookup): CitedFile[] {
  const parts = splitPath(job.path, (file) => {
    const entry = lookup(job.pin, file);
    return entry && (entry.kind === 'file' ? 'file' : 'folder');
  });
  if ('missing' in parts) {
    job.finding = uncompared('broken', `there is no ${parts.missing} at the pin`);
    return [];
  }
  return parts.flatMap((part) => {
    const [before, after] = [lookup(job.pin, part.file), lookup(job.tip, part.file)];
    if (before?.kind !== 'file' && part.selectors.length)
      job.finding = uncompared('broken', `${part.file} is a folder, which has no lines or symbols`);
    return before ? [{ job, part, before, after: after?.kind === before.kind ? after : undefined }] : [];
  });
}

const needsText = ({ part, before, after }: CitedFile) =>
  before.kind === 'file' && (part.selectors.length > 0 || before.id !== after?.id);

function hasOverlongLine(document: Document | undefined): boolean {
  return document?.isBinary === false && document.lines.some(({ length }) => length > LIMITS.citedLineCharacters);
}

/** The file's items, or what is wrong with the citation. */
function compareInPlace(workspace: Workspace, cited: CitedFile): Job['items'] | string {
  const { job, part, before, after } = cited;
  if (!needsText(cited)) return [cited];
  const [document, home] = [before, after].map((entry) => entry && workspace.document(part.file, entry.id));
  if (!document || (after && !home))
    return `${part.file} is over the limit of ${megabytes(LIMITS.citedFileBytes)} for a cited file`;
  if ([document, home].some(hasOverlongLine))
    return `${part.file} has a line over the limit of ${LIMITS.citedLineCharacters} characters`;
  const targets = resolveTargets(job.path, part, document);
  if (typeof targets === 'string') return targets;
  return targets.map((target) => {
    const item = { job, target, id: before.id, home, ...(home && judgeAtHome(target, home)) };
    return { ...item, nearby: item.judgement && nearbyOf(item) };
  });
}

/** A file's citations are taken together, while its trees are still in memory. */
async function compareAllInPlace(workspace: Workspace, files: CitedFile[]): Promise<void> {
  const results = new Map<CitedFile, ReturnType<typeof compareInPlace>>();
  const together = [...groupBy(files, ({ part }) => part.file).values()].flat();
  await workspace.each(together, (cited) => results.set(cited, compareInPlace(workspace, cited)));
  for (const cited of files) {
    const result = results.get(cited) ?? [];
    if (typeof result === 'string') cited.job.finding ??= uncompared('broken', result);
    else cited.job.items.push(...result);
  }
}

/** Gives every job its finding. */
export async function compareAll(workspace: Workspace, memo: Memo, jobs: Job[]): Promise<void> {
  const wanted = jobs.flatMap(({ path, pin, tip }) =>
    possibleFiles(path).flatMap((file): [string, string][] => [
      [pin, file],
      [tip, file],
    ]),
  );
  const lookup = await readEntries(workspace.store, wanted);
  const keys = new Map<Job, string>();
  const files = jobs.flatMap((job) => {
    const cited = citedFiles(job, lookup);
    // Code that holds in its own file depends on the two versions of that file alone, whatever else the tip gained.
    const key = Memo.key(
      job.path,
      cited.map(({ part, before, after }) => [part.file, before.id, after?.id]),
    );
    keys.set(job, key);
    job.finding ??= memo.get<Finding>(key);
    return job.finding ? [] : cited;
  });

  const texts = files.filter(needsText);
  await workspace.blobs.load(texts.flatMap(({ before, after }) => [before.id, after?.id ?? before.id]));
  await compareAllInPlace(workspace, files);
  const open = () => jobs.filter(({ finding }) => !finding);
  const items = () => open().flatMap((job) => job.items);
  const searched = new Set(
    items()
      .filter((item) => (isTextItem(item) ? !item.judgement : !item.after))
      .map(({ job }) => job),
  );
  await compareFolders(
    workspace,
    items().filter((item): item is EntryItem => !isTextItem(item)),
  );
  await followLost(
    workspace,
    items()
      .filter(isTextItem)
      .filter(({ judgement }) => !judgement),
  );

  const commitsOf = await traceCommits(workspace, items());
  await workspace.each(
    open().map((job) => ({ job })),
    ({ job }) => {
      job.finding = findingOf(job, commitsOf(job));
      if (holds(job.finding) && !searched.has(job)) memo.set(keys.get(job) ?? '', job.finding);
    },
  );
}
