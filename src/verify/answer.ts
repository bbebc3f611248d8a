// From a pin as written and a tip to a finding.
import { join } from 'node:path';

import type { BareRepository } from '../git/bare.ts';
import { Blobs } from '../upstream/blobs.ts';
import type { Graph } from '../upstream/graph.ts';
import type { History } from '../upstream/history.ts';
import { Memo } from '../upstream/memo.ts';
import type { Remote } from '../upstream/remote.ts';
import { compareAll } from './compare.ts';
import { type Job, Workspace } from './job.ts';
import { type Finding, failed, NOT_COMPARED, uncompared } from './report.ts';
import type { Aim } from './request.ts';

export { warmUp } from '../compare/syntax/parser.ts';

export interface Question extends Aim {
  tip: string;
  quotes: string[];
  key: string;
}

interface Upstream {
  store: BareRepository;
  remote: Remote;
  history: History;
  memo: Memo;
}

function jobOf({ hash, path, tip, frozen, quotes }: Question, graph: Graph): Job {
  const [pin = '', ...others] = graph.startingWith(hash);
  const job: Job = { path, pin, tip, frozen, quotes, items: [] };
  if (!pin) job.finding = uncompared('broken', `the repository has no commit ${hash}`);
  else if (others.length)
    job.finding = uncompared('broken', `several commits start with ${hash}; write more of the hash`);
  else if (!frozen && graph.isBehind(tip, pin))
    job.finding = uncompared('unreachable', 'the latest commit is behind the pin, as on a mirror that lags');
  return job;
}

function concluded({ finding = NOT_COMPARED, pin, tip, frozen }: Job): Finding {
  const placed = { ...finding, pin: pin || undefined, latest: tip };
  return frozen && !failed(finding) ? { ...placed, verdict: 'frozen', atLatest: finding.verdict, nearby: [] } : placed;
}

export async function answer(
  { store, remote, history, memo }: Upstream,
  questions: Question[],
): Promise<Map<string, Finding>> {
  const pins = questions.map(({ hash, tip, frozen }) => ({ hash, tip: frozen ? undefined : tip }));
  store.open(); // while the history is read
  const graph = await history.reach(pins);
  const jobs = new Map(questions.map((question) => [question.key, jobOf(question, graph)]));
  // What depends on files' contents alone outlives the tip that it was found at.
  const byContent = new Memo(join(store.dir, 'contents'));
  const workspace = new Workspace(store, new Blobs(store, remote), graph, byContent, remote.signal);
  await compareAll(
    workspace,
    [...jobs.values()].filter(({ finding }) => !finding),
  );
  byContent.save({ onlyUsed: false });
  const answers = new Map([...jobs].map(([key, job]) => [key, concluded(job)]));
  // A missing commit can turn up, and a failure can pass, while the tip stays where it is.
  for (const [key, finding] of answers) if (finding.pin && finding.verdict !== 'unreachable') memo.set(key, finding);
  return answers;
}
