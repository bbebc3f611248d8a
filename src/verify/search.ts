// Looks for code that left its place: in what its file became, and then in other files that changed.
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
import type { Item, Job, Workspace } from './job.ts';
import { changedFilesFor, documentsOf, idsOf, keyOf, type Lost, oncePerFile } from './lost.ts';
import { findSuccessors } from './successors.ts';

const NOTHING = Buffer.alloc(0);

/** One thing to look for: the cited code, or the definition around it. */
interface Probe {
  job: Job;
  lost: Lost;
  wanted: Excerpt;
  seen: { sightings: Sighting[]; earlier: ChangedFile[] }[];
  chosen?: Sighting | Sighting[];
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
  await searchOtherFiles(
    workspace,
    all.filter(({ job, item }) => !job.finding && !item.judgement),
  );
}
