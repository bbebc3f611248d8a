// One repository's comparisons, in stages. Each stage fetches for all citations at once.
import pLimit from 'p-limit';
import { allEnded, groupBy } from '../collections.ts';
import { exactSpans } from '../compare/copies.ts';
import type { Document } from '../compare/document.ts';
import { judgeAtHome } from '../compare/judge.ts';

import { startParsers } from '../compare/syntax/parser.ts';
import { resolveTargets } from '../compare/targets.ts';
import type { Entry } from '../git/bare.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { type Part, parseRange, possibleFiles, splitPath } from '../notes/path.ts';
import { Memo } from '../upstream/memo.ts';
import { type Lookup, readEntries } from '../upstream/trees.ts';
import { traceCommits } from './commits.ts';
import { findingOf, nearbyOf } from './finding.ts';
import { compareFolders } from './folders.ts';
import { type EntryItem, type Item, isTextItem, type Job, type Workspace } from './job.ts';
import { type Finding, holds, uncompared } from './report.ts';
import { followLost } from './search.ts';
import { successorBlobs } from './successors.ts';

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

/** A cheap guess, which decides only the order of the work. */
function likelyHolds(workspace: Workspace, cited: CitedFile): boolean {
  const { part, before, after } = cited;
  if (before.id === after?.id) return true;
  const [document, home] = [before, after].map(
    (entry) => entry && needsText(cited) && workspace.document(part.file, entry.id),
  );
  const spans = part.selectors.map(({ text }) => parseRange(text));
  return Boolean(
    document && home && spans.length && spans.every((span) => span && exactSpans(document.at(span), home).length),
  );
}

/** Whatever is still open after the comparison in place: the search, the commits, and the findings. */
async function finish(workspace: Workspace, jobs: Job[], keys: Map<Job, string>): Promise<void> {
  const open = () => jobs.filter(({ finding }) => !finding);
  const items = () => open().flatMap((job) => job.items);
  const isLost = (item: Item | EntryItem) => (isTextItem(item) ? !item.judgement : !item.after);
  const searched = new Set(
    items()
      .filter(isLost)
      .map(({ job }) => job),
  );
  await compareFolders(
    workspace,
    items().filter((item): item is EntryItem => !isTextItem(item)),
  );
  const [settled, lost] = [false, true].map((side) => items().filter(({ job }) => searched.has(job) === side));
  const search = async () => {
    await followLost(workspace, items().filter(isTextItem).filter(isLost));
    await traceCommits(workspace, lost ?? []);
  };
  await allEnded([search(), traceCommits(workspace, settled ?? [])]);
  await workspace.each(
    open().map((job) => ({ job })),
    ({ job }) => {
      job.finding = findingOf(job);
      if (holds(job.finding) && !searched.has(job)) workspace.memo.set(keys.get(job) ?? '', job.finding);
    },
  );
}

// Work that needs no more from the network waits its turn here, and so delays no repository's next request.
const inBackground = pLimit(1);

/** Gives every job its finding. */
export async function compareAll(workspace: Workspace, jobs: Job[]): Promise<void> {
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
    job.finding ??= workspace.memo.get<Finding>(key);
    return job.finding ? [] : cited;
  });
  const ids = files.filter(needsText).flatMap(({ before, after }) => [before.id, after?.id ?? before.id]);
  const deleted = files
    .filter((cited) => needsText(cited) && !cited.after)
    .map(({ job, part, before }) => ({ job, file: part.file, id: before.id }));
  ids.push(...(await successorBlobs(workspace, deleted)));
  await allEnded([workspace.blobs.load(ids), ...(files.length ? [startParsers()] : [])]);

  // What will need more requests goes first, so that the rest is compared while those are under way.
  const urgent = new Set(files.filter((cited) => !likelyHolds(workspace, cited)).map(({ job }) => job));
  const compareSide = (side: boolean) =>
    compareAllInPlace(
      workspace,
      files.filter(({ job }) => urgent.has(job) === side),
    );
  await compareSide(true);
  await allEnded([
    finish(workspace, [...urgent], keys),
    inBackground(compareSide, false).then(() =>
      finish(
        workspace,
        jobs.filter((job) => !urgent.has(job)),
        keys,
      ),
    ),
  ]);
}
