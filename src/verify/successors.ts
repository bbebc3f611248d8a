// Fetches what a deleted file may have become, and compares its citations there.
import { type ChangedFile, predecessorCandidates, successorCandidates } from '../compare/candidates.ts';
import { gone, judgeAtHome } from '../compare/judge.ts';
import { chooseSuccessor, plausibleSuccessors } from '../compare/successor.ts';
import type { Job, Workspace } from './job.ts';
import { changedFilesFor, documentsOf, idsOf, keyOf, type Lost, oncePerFile } from './lost.ts';

const rankings = new WeakMap<ChangedFile[], Map<string, ChangedFile[]>>();

function candidatesFor(file: string, id: string, changes: ChangedFile[]): ChangedFile[] {
  return rankings
    .getOrInsertComputed(changes, () => new Map())
    .getOrInsertComputed(file, () => successorCandidates(file, id, changes));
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
  const distinct = new Map(deleted.map((cited) => [keyOf(cited.job, cited.file), cited]));
  return [...distinct.values()].flatMap(({ job, file, id }) => {
    const candidates = candidatesFor(file, id, filesOf(job));
    const rivals = candidates.slice(0, 2).flatMap((candidate) => predecessorCandidates(candidate, file, filesOf(job)));
    return [...idsOf(candidates, 'after'), ...idsOf(rivals, 'before')];
  });
}

export async function findSuccessors(workspace: Workspace, orphans: Lost[]): Promise<void> {
  const candidatesOf = ({ file, item, changes }: Lost) => candidatesFor(file, item.id, changes);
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
