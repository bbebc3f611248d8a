// Puts the judgements of a source's targets together.
import { unique } from '../collections.ts';
import { type Excerpt, linesOf, textOf, withoutMargin } from '../compare/document.ts';
import { linesNow } from '../compare/judge.ts';
import { nearbyChanges } from '../compare/nearby.ts';
import { excerptsOf, pinnedLines } from '../compare/targets.ts';
import { digest } from '../digest.ts';
import { type Relocation, relocatedPath } from '../notes/path.ts';
import { lostQuotes } from '../notes/quotes.ts';
import { type EntryItem, type Item, isTextItem, type Job } from './job.ts';
import { differs, type Finding, holds, type TargetReport, type Verdict } from './report.ts';

const BEST_TO_WORST: Verdict[] = ['unchanged', 'moved', 'reformatted', 'changed', 'gone'];

function summarise(item: Item | EntryItem): { report: TargetReport; relocation?: Relocation; essence: unknown } {
  if (!isTextItem(item)) {
    const { part, result: { verdict, file, diff, id } = { verdict: 'gone' } } = item;
    return {
      report: { verdict, file, diff, pinned: { file: part.file } },
      relocation: file === undefined ? undefined : { part, file },
      essence: id,
    };
  }
  const { target, judgement = { verdict: 'gone', now: [] } } = item;
  const { verdict, now, diff, lines, name } = judgement;
  const file = now[0]?.document.file;
  const pinned = { file: target.document.file, lines: pinnedLines(target) };
  return {
    report: { verdict, file, lines: pinned.lines && linesNow(judgement), diff, pinned },
    relocation: file === undefined ? undefined : { part: target.part, selector: target.selector, file, lines, name },
    // Code that is only indented anew is not news.
    essence: differs(judgement) && now.map((excerpt) => withoutMargin(linesOf(excerpt))),
  };
}

export function nearbyOf({ target, judgement }: Item): Finding['nearby'] {
  if (!judgement || !holds(judgement) || target.kind === 'file') return [];
  return excerptsOf(target).flatMap((cited, i) => (judgement.now[i] ? nearbyChanges(cited, judgement.now[i]) : []));
}

export function findingOf({ path, items, quotes, commits = [] }: Job): Finding {
  const summaries = items.map(summarise);
  const targets = summaries.map(({ report }) => report);
  const verdict =
    BEST_TO_WORST.findLast((candidate) => targets.some((target) => target.verdict === candidate)) ?? 'gone';
  const texts = items.filter(isTextItem);
  const reasons = unique(
    texts.flatMap(
      ({ target, judgement }) => judgement?.reason ?? (target.kind === 'file' ? target.reason : undefined) ?? [],
    ),
  );
  const joined = (excerpts: Excerpt[]) => excerpts.map(textOf).join('\n');
  const changed = texts.filter(({ judgement }) => differs(judgement ?? {}));
  const nearby = new Map(
    texts.flatMap((item) => item.nearby ?? nearbyOf(item)).map((change) => [`${change.symbol} ${change.diff}`, change]),
  );
  const lost = changed.length && quotes.length;
  return {
    verdict,
    reason: reasons.join('; ') || undefined,
    now:
      verdict === 'gone'
        ? undefined
        : relocatedPath(
            path,
            summaries.flatMap(({ relocation }) => relocation ?? []),
          ),
    targets,
    commits,
    nearby: [...nearby.values()],
    lostQuotes: lost
      ? lostQuotes(
          quotes,
          joined(changed.flatMap(({ target }) => excerptsOf(target))),
          joined(texts.flatMap(({ judgement }) => judgement?.now ?? [])),
        )
      : [],
    fingerprint: differs({ verdict })
      ? digest(summaries.map(({ report, essence }) => differs(report) && [report.verdict, essence]))
      : undefined,
  };
}
