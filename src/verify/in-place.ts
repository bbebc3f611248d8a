// Compares each cited file with the file of the same name at the tip. It needs no more than those two.
import { allEnded } from '../collections.ts';
import { exactSpans } from '../compare/copies.ts';
import type { Document } from '../compare/document.ts';
import { focusOn } from '../compare/focus.ts';
import { judgeAtHome } from '../compare/judge.ts';
import { resolveTargets } from '../compare/targets.ts';
import { projectionIn } from '../compare/trace.ts';
import type { Entry } from '../git/bare.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { type Part, parseRange } from '../notes/path.ts';
import { nearbyOf } from './finding.ts';
import { type Item, isTextItem, type Job, type Workspace } from './job.ts';
import { uncompared } from './report.ts';
import { inTurn } from './turns.ts';

export interface CitedFile {
  job: Job;
  part: Part;
  before: Entry;
  after?: Entry;
}

export const needsText = ({ part, before, after }: CitedFile) =>
  before.kind === 'file' && (part.selectors.length > 0 || before.id !== after?.id);

function versionsOf(workspace: Workspace, { part, before, after }: CitedFile): (Document | undefined)[] {
  return [before, after].map((entry) => entry && workspace.document(part.file, entry.id));
}

/** A cheap guess, which decides only the order of the work. */
export function looksLost(workspace: Workspace, cited: CitedFile): boolean {
  if (!cited.after) return true;
  if (cited.before.id === cited.after.id || !needsText(cited)) return false;
  const [document, home] = versionsOf(workspace, cited);
  if (!document || !home) return false;
  return cited.part.selectors.some(({ text }) => {
    const span = parseRange(text);
    const lines = span && document.at([span[0], Math.min(span[1], document.lines.length)]);
    return lines && !exactSpans(lines, home).length && projectionIn(home, lines).kept < 0.5;
  });
}

function hasOverlongLine(document: Document | undefined): boolean {
  return document?.isBinary === false && document.hasLineOver(LIMITS.citedLineCharacters);
}

/** The file's items, or what is wrong with the citation. */
function itemsOf(workspace: Workspace, cited: CitedFile): Job['items'] | string {
  const { job, part, before, after } = cited;
  if (!needsText(cited)) return [cited];
  const [document, home] = versionsOf(workspace, cited);
  if (!document || (after && !home))
    return `${part.file} is over the limit of ${megabytes(LIMITS.citedFileBytes)} for a cited file`;
  if ([document, home].some(hasOverlongLine))
    return `${part.file} has a line over the limit of ${LIMITS.citedLineCharacters} characters`;
  const targets = resolveTargets(job.path, part, document);
  return typeof targets === 'string' ? targets : targets.map((target) => ({ job, target, id: before.id, home }));
}

/** Items between the same two versions share one focus. */
async function judgeTogether(workspace: Workspace, items: Item[]): Promise<void> {
  const [first] = items;
  if (!first?.home) return;
  const [document, home] = focusOn(
    items.map(({ target }) => target),
    first.target.document,
    first.home,
  );
  await workspace.eachInThisTurn(items, (item) => {
    const target = { ...item.target, document };
    Object.assign(item, judgeAtHome(target, home));
    item.nearby = item.judgement && nearbyOf({ ...item, target });
  });
}

/** Gives the files' jobs their items, with a judgement for each that is settled in its own file. */
export async function compareInPlace(workspace: Workspace, files: CitedFile[], urgent: boolean): Promise<void> {
  const opened = new Map<CitedFile, ReturnType<typeof itemsOf>>();
  async function compareFile(sameFile: CitedFile[]): Promise<void> {
    for (const sameVersions of Map.groupBy(sameFile, ({ before, after }) => `${before.id} ${after?.id}`).values()) {
      await workspace.eachInThisTurn(sameVersions, (cited) => opened.set(cited, itemsOf(workspace, cited)));
      const results = sameVersions.map((cited) => opened.get(cited) ?? []);
      await judgeTogether(
        workspace,
        results
          .filter((result) => typeof result !== 'string')
          .flat()
          .filter(isTextItem),
      );
    }
  }
  // A file's citations are taken together, while its trees are still in memory.
  const byFile = [...Map.groupBy(files, ({ part }) => part.file).values()];
  await allEnded(byFile.map((sameFile) => inTurn(() => compareFile(sameFile), { urgent })));
  for (const cited of files) {
    const result = opened.get(cited) ?? [];
    if (typeof result === 'string') cited.job.finding ??= uncompared('broken', result);
    else cited.job.items.push(...result);
  }
}
