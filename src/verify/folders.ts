import { soleBest } from '../collections.ts';
import { baseName, pathDistance } from '../compare/candidates.ts';
import { sameness } from '../compare/copies.ts';
import { diffOf } from '../compare/diff.ts';

import type { Change } from '../upstream/trees.ts';
import type { EntryItem, Workspace } from './job.ts';

/** A folder in which more files were edited is only listed. */
const MOST_FILES_READ = 30;
const MOST_FILES_LISTED = 200;

function changesInside(folder: string, changes: Change[]): Change[] {
  return changes.filter(({ file, before, after }) => {
    const inside = !folder || file === folder || file.startsWith(`${folder}/`);
    return inside && (before ?? after)?.kind !== 'folder' && before?.id !== after?.id;
  });
}

function edits(inside: Change[]): { file: string; ids: string[] }[] {
  const edited = inside.flatMap(({ file, before, after }) =>
    before?.kind === 'file' && after?.kind === 'file' ? [{ file, ids: [before.id, after.id] }] : [],
  );
  return edited.length <= MOST_FILES_READ ? edited : [];
}

function listing(inside: Change[]): string[] {
  const lines = inside.map(({ file, before, after }) =>
    before && after ? `! ${file}` : after ? `+ ${file}` : `- ${file}`,
  );
  return [
    ...lines.slice(0, MOST_FILES_LISTED),
    ...(lines.length > MOST_FILES_LISTED ? [`\\ ${lines.length - MOST_FILES_LISTED} more files`] : []),
  ];
}

function judgeEdited(workspace: Workspace, { part, after }: EntryItem, inside: Change[]): EntryItem['result'] {
  const compared = edits(inside).map(({ file, ids }) => {
    const [was, is] = ids.map((id) => workspace.document(file, id)?.whole);
    const match = was && is && sameness(was, is);
    return { match, diff: match || !was || !is ? [] : [`--- ${file}`, diffOf(was, is)] };
  });
  if (compared.length === inside.length && compared.every(({ match }) => match)) {
    return {
      verdict: compared.some(({ match }) => match === 'reformatted') ? 'reformatted' : 'unchanged',
      file: part.file,
    };
  }
  return {
    verdict: 'changed',
    file: part.file,
    id: after?.id,
    diff: [...listing(inside), ...compared.flatMap(({ diff }) => diff)].join('\n'),
  };
}

function judgeMissing({ part, before }: EntryItem, changes: Change[]): EntryItem['result'] {
  const added = changes.filter((change) => !change.before && change.after?.kind === before.kind);
  const nearest = (list: Change[]) => soleBest(list, ({ file }) => -pathDistance(part.file, file));
  const found = nearest(
    added.filter(({ file, after }) => after?.id === before.id || baseName(file) === baseName(part.file)),
  );
  if (found && found.after?.id === before.id) return { verdict: 'moved', file: found.file };
  const diff = listing(
    [part.file, ...(found ? [found.file] : [])].flatMap((folder) => changesInside(folder, changes)),
  ).join('\n');
  return found ? { verdict: 'changed', file: found.file, id: found.after?.id, diff } : { verdict: 'gone', diff };
}

export async function compareFolders(workspace: Workspace, items: EntryItem[]): Promise<void> {
  for (const item of items)
    if (item.before.id === item.after?.id) item.result = { verdict: 'unchanged', file: item.part.file };
  const open = items.filter(({ result }) => !result);
  if (!open.length) return;
  const changesOf = await workspace.changesFor(open.map(({ job }) => job));
  const inside = ({ job, part }: EntryItem) => changesInside(part.file, changesOf(job));
  await workspace.blobs.load(open.flatMap((item) => edits(inside(item)).flatMap(({ ids }) => ids)));
  await workspace.each(open, (item) => {
    item.result = item.after ? judgeEdited(workspace, item, inside(item)) : judgeMissing(item, changesOf(item.job));
  });
}
