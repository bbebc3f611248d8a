// What the two searches for code that left its place have in common.
import type { ChangedFile } from '../compare/candidates.ts';
import type { Document } from '../compare/document.ts';
import type { Change } from '../upstream/trees.ts';
import type { Item, Job, Workspace } from './job.ts';

/** A lost target, and the files that differ between its pin and its tip. */
export interface Lost {
  job: Job;
  item: Item;
  file: string;
  changes: ChangedFile[];
  /** The same for all targets in one file between the same two commits, which then share their work. */
  key: string;
}

function changedFiles(changes: Change[]): ChangedFile[] {
  const idOf = (entry: Change['before']) => (entry?.kind === 'file' ? entry.id : undefined);
  return changes
    .map(({ file, before, after }) => ({ file, before: idOf(before), after: idOf(after) }))
    .filter(({ before, after }) => before !== after);
}

export const keyOf = ({ pin, tip }: Job, file: string) => `${pin} ${tip} ${file}`;

const fileLists = new WeakMap<Change[], ChangedFile[]>();

export async function changedFilesFor(workspace: Workspace, jobs: Job[]): Promise<(job: Job) => ChangedFile[]> {
  const changesOf = await workspace.changesFor(jobs);
  return (job) => fileLists.getOrInsertComputed(changesOf(job), () => changedFiles(changesOf(job)));
}

export function oncePerFile<T>(compute: (lost: Lost) => T): (lost: Lost) => T {
  const known = new Map<string, T>();
  return (lost) => known.getOrInsertComputed(lost.key, () => compute(lost));
}

export const idsOf = (files: ChangedFile[], side: 'before' | 'after') => files.flatMap((file) => file[side] ?? []);

export function documentsOf(workspace: Workspace, files: ChangedFile[], side: 'before' | 'after'): Document[] {
  return files.flatMap((change) => (change[side] && workspace.document(change.file, change[side])) || []);
}
