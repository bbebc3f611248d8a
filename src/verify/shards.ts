// Splitting a corpus between runners by repository, and putting their reports together again.
import { digest } from '../digest.ts';
import { UsageError } from '../errors.ts';
import type { Source } from '../notes/note.ts';
import { type Citation, type Finding, type Report, type SourceReport, uncompared } from './report.ts';
import { isFinding, requestOf } from './request.ts';

export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text.trim()) ?? []).map(Number);
  if (index < 1 || index > count)
    throw new UsageError(`a shard is written i/n with i from 1 to n, such as 2/4, not "${text}"`);
  return { index, count };
}

/** Which shard fetches a citation's repository. Nothing if there is nothing to fetch, so that every shard answers. */
export function shardOf(citation: Citation, count: number): number | undefined {
  const request = requestOf(citation);
  return isFinding(request)
    ? undefined
    : (Number.parseInt(digest(request.repository.toLowerCase()).slice(0, 8), 16) % count) + 1;
}

export function leftToShard(index: number, count: number): Finding {
  return uncompared('unreachable', `it belongs to shard ${index}/${count}, which did not report on it`);
}

/** A function from a source to what its own shard found. One that no shard reported as it is now is unreachable. */
export function mergeShards(reports: Report[]): (file: string, source: Source) => Finding {
  const keyOf = (index: number | undefined, file: string, { url, commit, path, line }: Source | SourceReport) =>
    JSON.stringify([index, file, url, commit, path, line]);
  const shards = reports.map((report) => ({ ...parseShard(report.shard ?? '1/1'), report }));
  const count = shards[0]?.count ?? 1;
  if (shards.some((shard) => shard.count !== count))
    throw new UsageError('the reports are of different numbers of shards');
  const found = new Map(
    shards.flatMap(({ index, report }) =>
      report.notes.flatMap(({ file, sources }) => sources.map((source) => [keyOf(index, file, source), source])),
    ),
  );
  return (file, source) => {
    const request = requestOf(source);
    if (isFinding(request)) return request;
    const index = shardOf(source, count) ?? 1;
    return found.get(keyOf(index, file, source)) ?? leftToShard(index, count);
  };
}
