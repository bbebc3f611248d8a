// Which commits changed the cited lines.
import { batched, unique } from '../collections.ts';
import type { Document, Excerpt } from '../compare/document.ts';
import { excerptsOf } from '../compare/targets.ts';
import { isRecognised, likeliest, type Trace, traceIn } from '../compare/trace.ts';
import type { Part } from '../notes/path.ts';
import type { Course } from '../upstream/revisions.ts';
import type { Revision } from '../upstream/trees.ts';
import { type EntryItem, type Item, isTextItem, type Job, type Workspace } from './job.ts';
import { differs } from './report.ts';
import type { Texts } from './texts.ts';

const MOST_LISTED = 10;
/** How far back a file's versions are read: so many, and so much text. */
const MOST_VERSIONS = 150;
const MOST_CHARACTERS = 32 * 2 ** 20;
const CHARACTERS_AT_ONCE = 4 * 2 ** 20;
/** Versions are fetched ahead of need only for a pin so near the tip, and a file with so few revisions since. */
const AHEAD = { commits: 2000, revisions: 20 };

/** Its files are the one at the pin and, if another, the one now. */
interface Trail extends Course {
  job: Job;
  /** Each cited stretch at the pin and now. None for a whole file or folder, which every revision changes. */
  stretches: Excerpt[][];
  revisions: Revision[];
  /** It went to another file, as opposed to along with its own. */
  leftItsFile?: boolean;
}

function trailOf(item: Item | EntryItem): Trail[] {
  const base = { job: item.job, pin: item.job.pin, tip: item.job.tip, revisions: [] };
  if (item.job.frozen) return [];
  if (!isTextItem(item))
    return differs(item.result ?? {})
      ? [{ ...base, files: unique([item.part.file, item.result?.file ?? item.part.file]), stretches: [] }]
      : [];
  const { target, judgement, home } = item;
  if (!judgement || !differs(judgement)) return [];
  const { file } = judgement.now[0]?.document ?? home ?? target.document;
  const files = unique([target.document.file, file]);
  const stretches =
    target.kind === 'file' ? [] : excerptsOf(target).map((pinned, i) => [pinned, ...judgement.now.slice(i, i + 1)]);
  return [{ ...base, files, stretches, leftItsFile: files.length > 1 && file !== home?.file }];
}

function changesStretch(
  texts: Texts,
  { files, leftItsFile }: Trail,
  ends: Excerpt[],
  revision: Revision,
  traces: Map<Document, Trace | undefined>,
): boolean {
  const touched = files.flatMap((file) => {
    const blobs = revision.files.get(file);
    return blobs ? [{ file, ...blobs }] : [];
  });
  const textAt = (idOf: (blobs: (typeof touched)[number]) => string | undefined) => {
    const trace = likeliest(
      touched.map((blobs) => {
        const id = idOf(blobs);
        const version = id && texts.document(blobs.file, id);
        return version ? traces.getOrInsertComputed(version, () => traceIn(version, ends)) : undefined;
      }),
    );
    // Its place alone says nothing while the code may be in the other file.
    return trace && (!leftItsFile || isRecognised(trace)) ? trace.text : undefined;
  };
  const after = textAt((blobs) => blobs.after);
  // A merge counts only if it differs from every parent.
  return (touched[0]?.before ?? []).every((_, parent) => textAt((blobs) => blobs.before[parent]) !== after);
}

/** With one revision there is no doubt which it was, so no version is needed. */
const isInDoubt = (revisions: Revision[]) => revisions.length > 1;

function versionsOf(files: string[], revisions: Revision[]): string[] {
  const blobs = revisions.flatMap((revision) => files.map((file) => revision.files.get(file)));
  return blobs.flatMap((ids) => [...(ids?.before ?? []), ids?.after]).filter((id) => id !== undefined);
}

/** What is cited in one file and, if it may have left that file, where it may be now. */
export interface Route {
  job: Job;
  part: Part;
  now?: string;
}

/**
 * The versions that tracing will need if code turns out to have changed on these routes. A few of them are small
 * deltas beside what is fetched anyway, and cost less than a request of their own.
 */
export async function versionBlobs({ graph, revisions }: Workspace, routes: Route[]): Promise<string[]> {
  const courses = routes
    .filter(({ job, part }) => !job.frozen && part.selectors.length)
    .map(({ job: { pin, tip }, part, now = part.file }) => ({ pin, tip, files: unique([part.file, now]) }))
    .filter(({ pin, tip }) => graph.between(pin, tip).size <= AHEAD.commits);
  await revisions.load(courses);
  return courses.flatMap((course) => {
    const own = revisions.of(course);
    return isInDoubt(own) && own.length <= AHEAD.revisions ? versionsOf(course.files, own) : [];
  });
}

/** The newest of the trail's revisions that changed its stretches. */
function changingRevisions(texts: Texts, trail: Trail): Revision[] {
  const stretches = trail.stretches.map((ends) => ({ ends, traces: new Map<Document, Trace | undefined>() }));
  const changing: Revision[] = [];
  for (const revision of trail.revisions) {
    if (changing.length === MOST_LISTED) break;
    if (stretches.some(({ ends, traces }) => changesStretch(texts, trail, ends, revision, traces)))
      changing.push(revision);
  }
  return changing;
}

const charactersAtPin = (trail: Trail | undefined) => trail?.stretches[0]?.[0]?.document.text.length ?? 0;
const blobsOf = (trails: Trail[]) => unique(trails.flatMap(({ files, revisions }) => versionsOf(files, revisions)));

/** Years of versions take gigabytes, so they are fetched together but read a few files at a time. */
async function narrowRevisions(workspace: Workspace, trails: Trail[]): Promise<void> {
  const byFile = Map.groupBy(trails, ({ files }) => files[0]).values();
  const batches = batched(byFile, (own) => charactersAtPin(own[0]) * blobsOf(own).length, CHARACTERS_AT_ONCE);
  for (const [i, batch] of batches.entries()) {
    const texts = workspace.apart();
    await texts.blobs.load(blobsOf(batch.flat()), async () => blobsOf(batches.slice(i + 1).flat(2)));
    await workspace.each(batch.flat(), (trail) => {
      trail.revisions = changingRevisions(texts, trail);
    });
  }
}

/** Gives the items' jobs their commits, and fetches the versions in between that are still lacking. */
export async function traceCommits(workspace: Workspace, items: (Item | EntryItem)[]): Promise<void> {
  const trails = items.flatMap(trailOf);
  await workspace.revisions.load(trails);
  for (const trail of trails) {
    const most = Math.min(MOST_VERSIONS, MOST_CHARACTERS / (1 + charactersAtPin(trail)));
    trail.revisions = workspace.revisions.of(trail).slice(0, Math.max(1, most));
  }
  await narrowRevisions(
    workspace,
    trails.filter((trail) => trail.stretches.length && isInDoubt(trail.revisions)),
  );

  for (const [job, own] of Map.groupBy(trails, (trail) => trail.job)) {
    job.commits = workspace.revisions
      .newestFirst(own.flatMap((trail) => trail.revisions))
      .slice(0, MOST_LISTED)
      .map(({ sha, subject, date }) => ({ sha, subject, date }));
  }
}
