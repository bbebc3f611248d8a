// Which commits changed the cited lines.
import { groupBy, remember, unique } from '../collections.ts';
import type { Excerpt } from '../compare/document.ts';
import { excerptsOf } from '../compare/targets.ts';
import { textIn } from '../compare/trace.ts';
import { type Revision, readRevisions } from '../upstream/trees.ts';
import { type EntryItem, type Item, isTextItem, type Job, type Workspace } from './job.ts';
import { differs } from './report.ts';

const MOST_LISTED = 10;
/** How far back a file's versions are read: so many, and so much text. */
const MOST_VERSIONS = 150;
const MOST_CHARACTERS = 32 * 2 ** 20;

interface Trail {
  job: Job;
  /** The file at the pin and, if another, the file now. */
  files: string[];
  /** Each cited stretch at the pin and now. None for a whole file or folder, which every revision changes. */
  stretches: Excerpt[][];
  revisions: Revision[];
}

function trailOf(item: Item | EntryItem): Trail[] {
  const base = { job: item.job, revisions: [] };
  if (item.job.frozen) return [];
  if (!isTextItem(item))
    return differs(item.result ?? {})
      ? [{ ...base, files: unique([item.part.file, item.result?.file ?? item.part.file]), stretches: [] }]
      : [];
  const { target, judgement, home } = item;
  if (!judgement || !differs(judgement)) return [];
  const files = unique([target.document.file, (judgement.now[0]?.document ?? home ?? target.document).file]);
  const stretches =
    target.kind === 'file' ? [] : excerptsOf(target).map((pinned, i) => [pinned, ...judgement.now.slice(i, i + 1)]);
  return [{ ...base, files, stretches }];
}

function changesStretch(
  workspace: Workspace,
  { files }: Trail,
  ends: Excerpt[],
  revision: Revision,
  texts: Map<string, string | undefined>,
): boolean {
  const touched = files.flatMap((file) => {
    const blobs = revision.files.get(file);
    return blobs ? [{ file, ...blobs }] : [];
  });
  const textAt = (idOf: (blobs: (typeof touched)[number]) => string | undefined) =>
    touched
      .map((blobs) => {
        const id = idOf(blobs);
        const version = id && workspace.document(blobs.file, id);
        return version ? remember(texts, id, () => textIn(version, ends)) : undefined;
      })
      .find((text) => text !== undefined);
  const after = textAt((blobs) => blobs.after);
  // A merge counts only if it differs from every parent.
  return (touched[0]?.before ?? []).every((_, parent) => textAt((blobs) => blobs.before[parent]) !== after);
}

/** Gives the items' jobs their commits. Fetches the versions in between, only of files whose cited code differs. */
export async function traceCommits(workspace: Workspace, items: (Item | EntryItem)[]): Promise<void> {
  const trails = items.flatMap(trailOf);
  const ranges = new Map<string, Set<string>>();
  const rangeOf = ({ pin, tip }: Job) =>
    remember(ranges, `${pin} ${tip}`, () => new Set(workspace.graph.between(pin, tip)));
  const inAnyRange = new Set(unique(trails.map(({ job }) => rangeOf(job))).flatMap((range) => [...range]));
  const commits = [...workspace.graph.commits.keys()].filter((sha) => inAnyRange.has(sha));
  const revisions = await readRevisions(workspace.store, commits, unique(trails.flatMap(({ files }) => files)));
  const order = new Map(revisions.map((revision, i) => [revision, i]));
  const newestFirst = (list: Revision[]) => unique(list).sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  const byFile = groupBy(
    revisions.flatMap((revision) => [...revision.files.keys()].map((file) => ({ file, revision }))),
    ({ file }) => file,
  );

  for (const trail of trails) {
    const names = trail.files.flatMap((file) =>
      byFile.has(file) ? [file] : [...byFile.keys()].filter((other) => !file || other.startsWith(`${file}/`)),
    );
    const touching = names.flatMap((file) => byFile.get(file) ?? []).map(({ revision }) => revision);
    const most = Math.min(MOST_VERSIONS, MOST_CHARACTERS / (1 + (trail.stretches[0]?.[0]?.document.text.length ?? 0)));
    trail.revisions = newestFirst(touching.filter(({ sha }) => rangeOf(trail.job).has(sha))).slice(
      0,
      Math.max(1, most),
    );
  }
  const versionsOf = ({ files, revisions: own }: Trail) =>
    own.flatMap((revision) =>
      files.flatMap((file) => [revision.files.get(file)?.before, revision.files.get(file)?.after].flat()),
    );
  // With one revision there is no doubt which it was.
  const doubtful = trails.filter((trail) => trail.stretches.length && trail.revisions.length > 1);
  await workspace.blobs.load(doubtful.flatMap(versionsOf).filter((id) => id !== undefined));
  await workspace.each(doubtful, (trail) => {
    const stretches = trail.stretches.map((ends) => ({ ends, texts: new Map<string, string | undefined>() }));
    const changing: Revision[] = [];
    for (const revision of trail.revisions) {
      if (changing.length === MOST_LISTED) break;
      if (stretches.some(({ ends, texts }) => changesStretch(workspace, trail, ends, revision, texts)))
        changing.push(revision);
    }
    trail.revisions = changing;
  });

  for (const [job, own] of groupBy(trails, (trail) => trail.job)) {
    job.commits = newestFirst(own.flatMap((trail) => trail.revisions))
      .slice(0, MOST_LISTED)
      .map(({ sha, subject, date }) => ({ sha, subject, date }));
  }
}
