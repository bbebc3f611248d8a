// From a pin as written and a tip to a finding.
import { join } from 'node:path';

import { BareRepository } from '../git/bare.ts';
import { Blobs } from '../upstream/blobs.ts';
import type { Graph } from '../upstream/graph.ts';
import { History } from '../upstream/history.ts';
import { Memo } from '../upstream/memo.ts';
import { Remote, type RemoteData, Unreachable } from '../upstream/remote.ts';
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

/** All that comparing one repository takes, as plain data, so that any thread can do it. Its tips are in `dir`. */
export interface Task {
  dir: string;
  remote: RemoteData;
  questions: Question[];
}

/** By each question's key, or else why the host could not be reached. */
export type Answers = Map<string, Finding> | string;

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

async function findingsOf(store: BareRepository, remote: Remote, questions: Question[]): Promise<Map<string, Finding>> {
  const pins = questions.map(({ hash, tip, frozen }) => ({ hash, tip: frozen ? undefined : tip }));
  store.open(); // while the history is read
  const graph = await new History(store, remote).reach(pins);
  const jobs = new Map(questions.map((question) => [question.key, jobOf(question, graph)]));
  // What depends on files' contents alone outlives the tip that it was found at.
  const byContent = new Memo(join(store.dir, 'contents'));
  const workspace = new Workspace(store, new Blobs(store, remote), graph, byContent, remote.signal);
  await compareAll(
    workspace,
    [...jobs.values()].filter(({ finding }) => !finding),
  );
  byContent.save({ onlyUsed: false });
  return new Map([...jobs].map(([key, job]) => [key, concluded(job)]));
}

export async function answer({ dir, remote, questions }: Task, signal?: AbortSignal): Promise<Answers> {
  const store = new BareRepository(dir, signal);
  try {
    return await findingsOf(store, Remote.from(remote, signal), questions);
  } catch (error) {
    // An error loses its class between threads.
    if (error instanceof Unreachable) return error.message;
    throw error;
  } finally {
    await store.close();
  }
}
