import type { Note, Source } from '../notes/note.ts';
import { sentencesQuoting } from '../notes/quotes.ts';
import { prose } from '../notes/read.ts';
import { parseForgeUrl } from '../notes/url.ts';
import { State } from '../upstream/state.ts';
import { type Context, verifyCitations } from './citations.ts';
import { frozenBy } from './frozen.ts';
import { isSetAside, outcomeOf } from './outcome.ts';
import { type Finding, NOT_COMPARED, type NoteReport, type Report, type SourceReport } from './report.ts';
import { leftToShard, mergeShards, type Shard, shardOf } from './shards.ts';

export interface Scope {
  /** The notes were named, so they are not all that there are, and those set aside are compared too. */
  named: boolean;
  /** Fetch only this shard's repositories. */
  shard?: Shard;
  /** Fetch nothing, and take the findings from the shards' reports. */
  reports?: Report[];
}

/** A note and what was found about it. */
export interface Checked {
  note: Note;
  report: NoteReport;
}

type Cited = { note: Note; source: Source };

async function fetchFindings(cited: Cited[], context: Context, { named, shard }: Scope): Promise<Map<Source, Finding>> {
  const isFrozen = frozenBy(context.settings.frozen);
  const findings = new Map<Source, Finding>();
  for (const { source } of shard ? cited : []) {
    const owner = shard && shardOf(source, shard.count);
    if (shard && owner && owner !== shard.index) findings.set(source, leftToShard(owner, shard.count));
  }
  const own = cited.filter(({ source }) => !findings.has(source));
  const citations = own.map(({ note, source }) => ({
    ...source,
    date: source.date ?? note.lastVerified,
    frozen: source.frozen || isFrozen(source, note),
    quotes: note.quotes,
  }));
  const found = await verifyCitations(citations, context, !named);
  for (const [i, { source }] of own.entries()) if (found[i]) findings.set(source, found[i]);
  return findings;
}

function sourceReport(note: Note, { url, commit, path, line }: Source, finding: Finding): SourceReport {
  const lostSentences = finding.lostQuotes.length ? sentencesQuoting(prose(note), finding.lostQuotes) : undefined;
  return { url, commit, path, line, ...finding, lostSentences };
}

export async function verifyNotes(notes: Note[], context: Context, scope: Scope): Promise<Checked[]> {
  const { settings, cwd } = context;
  const compared = (note: Note) => (scope.named || !isSetAside(note, settings) ? note.sources : []);
  const cited = notes.flatMap((note) => compared(note).map((source) => ({ note, source })));
  const reported = scope.reports && mergeShards(scope.reports);
  const findings = reported
    ? new Map(cited.map(({ note, source }) => [source, reported(note.file, source)]))
    : await fetchFindings(cited, context, scope);
  if (!scope.named && !reported) {
    await new State(cwd, settings.state).keepOnly(
      notes.flatMap(({ sources }) => sources.flatMap(({ url }) => parseForgeUrl(url)?.repository ?? [])),
    );
  }
  return notes.map((note) => {
    const sources = compared(note).map((source) => sourceReport(note, source, findings.get(source) ?? NOT_COMPARED));
    const { file, id, title, summary } = note;
    return { note, report: { file, id, title, summary, ...outcomeOf(note, sources, settings), sources } };
  });
}

export function reportOf(checked: Checked[], shard?: Shard): Report {
  return { version: 1, shard: shard && `${shard.index}/${shard.count}`, notes: checked.map(({ report }) => report) };
}
