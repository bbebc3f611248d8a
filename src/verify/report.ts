// The JSON report. Every format, every edit and the bot are made from it.

export type Verdict =
  'unchanged' | 'moved' | 'reformatted' | 'changed' | 'gone' | 'frozen' | 'unpinned' | 'broken' | 'unreachable';
export type Outcome = 'verified' | 'stale' | 'blocked' | 'skipped';

/** What is cited, as it was written. */
export interface Citation {
  /** A repository, or a permalink, which also says the commit and the path. */
  url: string;
  commit?: string;
  path?: string;
  /** The day that it was read, which says how far back to fetch. */
  date?: string;
  /** A pin that is a tag which this names is frozen. */
  title?: string;
  /** It cites the past. */
  frozen?: boolean;
  /** Pieces of the code that the claim quotes. */
  quotes?: string[];
}

/** One range, symbol, file or folder of a source. */
export interface TargetReport {
  verdict: Verdict;
  /** Where it is at the latest commit. A whole file has no `lines`. */
  file?: string;
  lines?: [number, number];
  diff?: string;
  /** Where it was at the pin. */
  pinned: { file: string; lines?: [number, number] };
}

export interface Finding {
  verdict: Verdict;
  reason?: string;
  pin?: string;
  latest?: string;
  /** The verdict that a frozen source would have had. */
  atLatest?: Verdict;
  /** What `path` would be at the latest commit. */
  now?: string;
  targets: TargetReport[];
  /** Those that changed the cited lines, newest first. */
  commits: { sha: string; subject: string; date: string }[];
  nearby: { symbol: string; diff: string }[];
  lostQuotes: string[];
  /** Of code that does not hold: stays the same until it changes again, wherever it moves. */
  fingerprint?: string;
  /** From a repository that `private` lists. */
  private?: true;
}

export interface SourceReport extends Finding {
  url: string;
  commit?: string;
  path?: string;
  /** Where in the note. */
  line?: number;
  /** The note's sentences that hold `lostQuotes`. */
  lostSentences?: string[];
}

export interface NoteReport {
  file: string;
  id: string;
  title?: string;
  summary?: string;
  outcome: Outcome;
  reason?: string;
  sources: SourceReport[];
}

export interface Report {
  version: 1;
  /** Set on the report of one shard, as `2/4`. */
  shard?: string;
  notes: NoteReport[];
}

export function holds({ verdict }: { verdict: Verdict }): boolean {
  return verdict === 'unchanged' || verdict === 'moved' || verdict === 'reformatted';
}

export function differs({ verdict }: { verdict?: Verdict }): boolean {
  return verdict === 'changed' || verdict === 'gone';
}

export function failed({ verdict }: { verdict: Verdict }): boolean {
  return verdict === 'broken' || verdict === 'unreachable';
}

/** A finding for which nothing was compared. */
export function uncompared(verdict: 'unpinned' | 'broken' | 'unreachable', reason: string): Finding {
  return { verdict, reason, targets: [], commits: [], nearby: [], lostQuotes: [] };
}

/** What a source has until a comparison says otherwise. */
export const NOT_COMPARED = uncompared('unreachable', 'it was not compared');
