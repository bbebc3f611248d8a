// One repository's comparisons, in stages. Each stage fetches for all citations at once.
import { allEnded, unique } from '../collections.ts';
import { startParsers, warmUp } from '../compare/syntax/parser.ts';
import { digest } from '../digest.ts';
import { possibleFiles, splitPath } from '../notes/path.ts';
import { type Lookup, readEntries } from '../upstream/trees.ts';
import { traceCommits, versionBlobs } from './commits.ts';
import { findingOf } from './finding.ts';
import { compareFolders } from './folders.ts';
import { type CitedFile, compareInPlace, looksLost, needsText } from './in-place.ts';
import { type EntryItem, type Item, isTextItem, type Job, type Workspace } from './job.ts';
import { type Finding, holds, uncompared } from './report.ts';
import { followLost } from './search.ts';
import { successorBlobs } from './successors.ts';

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

const isLost = (item: Item | EntryItem) => (isTextItem(item) ? !item.judgement : !item.after);

/** Whatever is still open after the comparison in place: the search, the commits, and the findings. */
async function finish(workspace: Workspace, jobs: Job[], keys: Map<Job, string>): Promise<void> {
  const open = () => jobs.filter(({ finding }) => !finding);
  const items = () => open().flatMap((job) => job.items);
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

async function compareLostFirst(workspace: Workspace, files: CitedFile[], keys: Map<Job, string>): Promise<void> {
  const lost = new Set(files.filter((cited) => looksLost(workspace, cited)).map(({ job }) => job));
  await allEnded(
    [...Map.groupBy(files, ({ job }) => lost.has(job))].map(async ([urgent, tier]) => {
      await compareInPlace(workspace, tier, urgent);
      await finish(workspace, unique(tier.map(({ job }) => job)), keys);
    }),
  );
}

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
    const key = digest([job.path, cited.map(({ part, before, after }) => [part.file, before.id, after?.id])]);
    keys.set(job, key);
    job.finding ??= workspace.memo.get<Finding>(key);
    return job.finding ? [] : cited;
  });
  const ids = files.filter(needsText).flatMap(({ before, after }) => [before.id, after?.id ?? before.id]);
  const deleted = files
    .filter((cited) => needsText(cited) && !cited.after)
    .map(({ job, part, before }) => ({ job, file: part.file, id: before.id }));
  const edited = files.filter(({ before, after }) => before.id !== after?.id);
  const [successors, versions] = [successorBlobs(workspace, deleted), versionBlobs(workspace, edited)];
  await allEnded([successors, versions]);
  await allEnded([
    workspace.blobs.load([...ids, ...(await successors)], () => versions),
    ...(files.length ? [startParsers(), warmUp(edited.map(({ part }) => part.file))] : []),
  ]);
  await compareLostFirst(workspace, files, keys);
}
