// Looks for code that left its place: in what its file became, and then in other files that changed.
import { allEnded, unique } from '../collections.ts';
import { type ChangedFile, predecessorCandidates, searchCandidates } from '../compare/candidates.ts';
import type { Excerpt } from '../compare/document.ts';
import {
  chooseSighting,
  existedAtPin,
  lostScope,
  mostPromising,
  type Sighting,
  sightingsAtHome,
  sightingsElsewhere,
} from '../compare/follow.ts';
import { judgeSearch } from '../compare/judge.ts';
import { largestExcerpt } from '../compare/targets.ts';
import { type Route, versionBlobs } from './commits.ts';
import type { Item, Job, Workspace } from './job.ts';
import { changedFilesFor, documentsOf, idsOf, keyOf, type Lost, oncePerFile } from './lost.ts';
import { holds } from './report.ts';
import { findSuccessors } from './successors.ts';

const NOTHING = Buffer.alloc(0);

/** One thing to look for: the cited code, or the definition around it. */
interface Probe {
  job: Job;
  lost: Lost;
  wanted: Excerpt;
  atHome: Sighting[];
  seen: { sightings: Sighting[]; earlier: ChangedFile[] }[];
  chosen?: Sighting | Sighting[];
}

function probesFor(lost: Lost): Probe[] {
  const { target, home } = lost.item;
  const cited = largestExcerpt(target);
  const scope = target.kind === 'range' ? lostScope(cited, home) : undefined;
  return (scope ? [cited, scope] : [cited]).map((wanted) => ({
    job: lost.job,
    lost,
    wanted,
    atHome: home ? sightingsAtHome(wanted, home) : [],
    seen: [],
  }));
}

function seenIn(workspace: Workspace, candidates: ChangedFile[], { lost, wanted }: Probe): Probe['seen'] {
  const others = candidates.filter(({ file }) => file !== lost.item.home?.file);
  return mostPromising(wanted, others, ({ after = '' }) => workspace.blobs.get(after) ?? NOTHING).flatMap((change) => {
    const sightings = documentsOf(workspace, [change], 'after').flatMap((other) => sightingsElsewhere(wanted, other));
    return sightings.length ? [{ sightings, earlier: predecessorCandidates(change, lost.file, lost.changes) }] : [];
  });
}

/** The files that the code may have changed in on its way, whose versions would then be traced. */
function routesOf({ job, item }: Lost, probes: Probe[] = []): Route[] {
  if (item.judgement && holds(item.judgement)) return [];
  const sightings = probes.flatMap(({ seen }) => seen).flatMap((found) => found.sightings);
  const changed = sightings.filter(({ match }) => match === 'different');
  const ends = unique([item.home, ...changed.map(({ document }) => document)]);
  return ends.map((end) => ({ job, part: item.target.part, now: end?.file }));
}

function choose(workspace: Workspace, { lost, wanted, atHome, seen }: Probe): Probe['chosen'] {
  const elsewhere = seen.flatMap(({ sightings, earlier }) =>
    sightings.filter(
      (sighting) => !existedAtPin(wanted, sighting, [wanted.document, ...documentsOf(workspace, earlier, 'before')]),
    ),
  );
  return chooseSighting(wanted, [...atHome, ...elsewhere], lost.item.home);
}

async function searchOtherFiles(workspace: Workspace, all: Lost[]): Promise<void> {
  const open = all.filter(({ job, item }) => !job.finding && !item.judgement);
  const candidatesOf = oncePerFile(({ file, changes }) => searchCandidates(file, changes));
  const probesOf = new Map<Lost, Probe[]>();
  await allEnded([
    workspace.blobs.load(open.flatMap((lost) => idsOf(candidatesOf(lost).searched, 'after'))),
    workspace.each(open, (lost) => probesOf.set(lost, probesFor(lost))),
  ]);
  const probes = [...probesOf.values()].flat();
  await workspace.each(probes, (probe) => {
    probe.seen = seenIn(workspace, candidatesOf(probe.lost).searched, probe);
  });
  await workspace.blobs.load(
    probes.flatMap(({ seen }) => seen).flatMap(({ earlier }) => idsOf(earlier, 'before')),
    () =>
      versionBlobs(
        workspace,
        all.flatMap((lost) => routesOf(lost, probesOf.get(lost))),
      ),
  );
  await workspace.each(probes, (probe) => {
    probe.chosen = choose(workspace, probe);
  });
  await workspace.each(open, (lost) => {
    const [chosen, scope] = (probesOf.get(lost) ?? []).map((probe) => probe.chosen);
    const { target, guess } = lost.item;
    lost.item.judgement = judgeSearch(target, { chosen, scope, guess, leftOut: candidatesOf(lost).leftOut });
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
  await searchOtherFiles(workspace, all);
}
