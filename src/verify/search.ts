// Looks for code that left its place: in what its file became, and then in other files that changed.
import { remember } from '../collections.ts';
import {
  type ChangedFile,
  predecessorCandidates,
  searchCandidates,
  successorCandidates,
} from '../compare/candidates.ts';
import type { Document, Excerpt } from '../compare/document.ts';
import {
  chooseSighting,
  existedAtPin,
  lostScope,
  mostPromising,
  type Sighting,
  sightingsAtHome,
  sightingsElsewhere,
} from '../compare/follow.ts';
import { gone, judgeAt, judgeAtHome } from '../compare/judge.ts';
import { locate } from '../compare/locate.ts';
import { chooseSuccessor, plausibleSuccessors } from '../compare/successor.ts';
import { largestExcerpt } from '../compare/targets.ts';
import type { Change } from '../upstream/trees.ts';
import type { Item, Job, Workspace } from './job.ts';

/** A lost target, and the files that differ between its pin and its tip. */
interface Lost {
  job: Job;
  item: Item;
  file: string;
  changes: ChangedFile[];
  /** The same for all targets in one file between the same two commits, which then share their work. */
  key: string;
}

const NOTHING = Buffer.alloc(0);

function changedFiles(changes: Change[]): ChangedFile[] {
  const idOf = (entry: Change['before']) => (entry?.kind === 'file' ? entry.id : undefined);
  return changes
    .map(({ file, before, after }) => ({ file, before: idOf(before), after: idOf(after) }))
    .filter(({ before, after }) => before !== after);
}

const keyOf = ({ pin, tip }: Job, file: string) => `${pin} ${tip} ${file}`;

async function changedFilesFor(workspace: Workspace, jobs: Job[]): Promise<(job: Job) => ChangedFile[]> {
  const changesOf = await workspace.changesFor(jobs);
  const lists = new Map<Change[], ChangedFile[]>();
  return (job) => remember(lists, changesOf(job), () => changedFiles(changesOf(job)));
}

function oncePerFile<T>(compute: (lost: Lost) => T): (lost: Lost) => T {
  const known = new Map<string, T>();
  return (lost) => remember(known, lost.key, () => compute(lost));
}

const idsOf = (files: ChangedFile[], side: 'before' | 'after') => files.flatMap((file) => file[side] ?? []);

function documentsOf(workspace: Workspace, files: ChangedFile[], side: 'before' | 'after'): Document[] {
  return files.flatMap((change) => (change[side] && workspace.document(change.file, change[side])) || []);
}

async function findSuccessors(workspace: Workspace, orphans: Lost[]): Promise<void> {
  const candidatesOf = oncePerFile(({ file, item, changes }) => successorCandidates(file, item.id, changes));
  await workspace.blobs.load(orphans.flatMap((lost) => idsOf(candidatesOf(lost), 'after')));
  const plausibleOf = oncePerFile((lost) =>
    plausibleSuccessors(lost.item.target.document, documentsOf(workspace, candidatesOf(lost), 'after')).map(
      (document) => {
        const change = candidatesOf(lost).find(({ file }) => file === document.file) ?? { file: document.file };
        return { document, rivals: predecessorCandidates(change, lost.file, lost.changes) };
      },
    ),
  );
  await workspace.blobs.load(
    orphans.flatMap((lost) => plausibleOf(lost).flatMap(({ rivals }) => idsOf(rivals, 'before'))),
  );
  const successorOf = oncePerFile((lost) =>
    chooseSuccessor(
      lost.item.target.document,
      plausibleOf(lost).map(({ document, rivals }) => ({ document, rivals: documentsOf(workspace, rivals, 'before') })),
    ),
  );
  await workspace.each(orphans, (lost) => {
    const [{ item }, home] = [lost, successorOf(lost)];
    if (home === 'ambiguous')
      item.judgement = gone(item.target, 'several new files are equally like its file, so none is taken for it');
    else if (home) Object.assign(item, { home, ...judgeAtHome(item.target, home) });
    else if (item.target.kind === 'file') item.judgement = gone(item.target);
  });
}

/** One thing to look for: the cited code, or the definition around it. */
interface Probe {
  job: Job;
  lost: Lost;
  wanted: Excerpt;
  seen: { sightings: Sighting[]; earlier: ChangedFile[] }[];
  chosen?: Sighting | Sighting[];
}

function conclude({ target, guess }: Item, [own, scope]: Probe[], leftOut: number): Item['judgement'] {
  const chosen = own?.chosen;
  const isCopy = chosen && !Array.isArray(chosen) && chosen.match !== 'different';
  const around = !isCopy && scope && !Array.isArray(scope.chosen) ? scope.chosen : undefined;
  const inScope = around && locate(largestExcerpt(target), around.document, around);
  if (inScope?.settled && inScope.place) return judgeAt(target, inScope.place);
  if (Array.isArray(chosen)) {
    const places = chosen.slice(0, 5).map(({ document, span }) => `${document.file}:${span.join('-')}`);
    return gone(
      target,
      `it left its place and there are several new copies, so none is taken for it: ${places.join(', ')}`,
    );
  }
  const place = chosen ?? guess ?? inScope?.place;
  return place
    ? judgeAt(target, place)
    : gone(target, leftOut ? `${leftOut} changed files further away were not searched` : undefined);
}

async function searchOtherFiles(workspace: Workspace, all: Lost[]): Promise<void> {
  const candidatesOf = oncePerFile(({ file, changes }) => searchCandidates(file, changes));
  await workspace.blobs.load(all.flatMap((lost) => idsOf(candidatesOf(lost).searched, 'after')));
  const probesOf = new Map<Lost, Probe[]>();
  await workspace.each(all, (lost) => {
    const { target, home } = lost.item;
    const cited = largestExcerpt(target);
    const scope = target.kind === 'range' ? lostScope(cited, home) : undefined;
    const others = candidatesOf(lost).searched.filter(({ file }) => file !== home?.file);
    const probes = (scope ? [cited, scope] : [cited]).map((wanted) => {
      const seen = mostPromising(wanted, others, ({ after = '' }) => workspace.blobs.get(after) ?? NOTHING).flatMap(
        (change) => {
          const sightings = documentsOf(workspace, [change], 'after').flatMap((document) =>
            sightingsElsewhere(wanted, document),
          );
          return sightings.length
            ? [{ sightings, earlier: predecessorCandidates(change, lost.file, lost.changes) }]
            : [];
        },
      );
      return { job: lost.job, lost, wanted, seen };
    });
    probesOf.set(lost, probes);
  });
  const probes = [...probesOf.values()].flat();
  await workspace.blobs.load(probes.flatMap(({ seen }) => seen).flatMap(({ earlier }) => idsOf(earlier, 'before')));
  await workspace.each(probes, (probe) => {
    const {
      wanted,
      seen,
      lost: {
        item: { home },
      },
    } = probe;
    const elsewhere = seen.flatMap(({ sightings, earlier }) =>
      sightings.filter(
        (sighting) => !existedAtPin(wanted, sighting, [wanted.document, ...documentsOf(workspace, earlier, 'before')]),
      ),
    );
    probe.chosen = chooseSighting(wanted, [...(home ? sightingsAtHome(wanted, home) : []), ...elsewhere], home);
  });
  await workspace.each(all, (lost) => {
    lost.item.judgement = conclude(lost.item, probesOf.get(lost) ?? [], candidatesOf(lost).leftOut);
  });
}

/**
 * The blobs that finding the successors of deleted files will most likely need. The trees alone say which,
 * so they can come with the cited files, which saves two rounds.
 */
export async function successorBlobs(
  workspace: Workspace,
  deleted: { job: Job; file: string; id: string }[],
): Promise<string[]> {
  const filesOf = await changedFilesFor(
    workspace,
    deleted.map(({ job }) => job),
  );
  const distinct = new Map(deleted.map((gone) => [keyOf(gone.job, gone.file), gone]));
  return [...distinct.values()].flatMap(({ job, file, id }) => {
    const candidates = successorCandidates(file, id, filesOf(job));
    const rivals = candidates.slice(0, 2).flatMap((candidate) => predecessorCandidates(candidate, file, filesOf(job)));
    return [...idsOf(candidates, 'after'), ...idsOf(rivals, 'before')];
  });
}

/** Gives every item its judgement, in at most four requests for all of them. */
export async function followLost(workspace: Workspace, items: Item[]): Promise<void> {
  if (!items.length) return;
  const filesOf = await changedFilesFor(
    workspace,
    items.map(({ job }) => job),
  );
  const all = items.map((item): Lost => {
    const { job } = item;
    const { file } = item.target.document;
    return { job, item, file, changes: filesOf(job), key: keyOf(job, file) };
  });
  await findSuccessors(
    workspace,
    all.filter(({ item }) => !item.home),
  );
  await searchOtherFiles(
    workspace,
    all.filter(({ job, item }) => !job.finding && !item.judgement),
  );
}
