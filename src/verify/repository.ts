// Everything for one cited repository: ask where it is now, and compare only what is not known already.
import { existsSync, rmSync } from 'node:fs';
import { unique } from '../collections.ts';
import { secondsOf } from '../dates.ts';
import { messageOf, UsageError } from '../errors.ts';
import { BareRepository } from '../git/bare.ts';
import { type Access, Broken } from '../upstream/access.ts';
import { History } from '../upstream/history.ts';
import { Memo } from '../upstream/memo.ts';
import { Remote, Unreachable } from '../upstream/remote.ts';
import type { State } from '../upstream/state.ts';
import { type Finding, NOT_COMPARED, uncompared } from './report.ts';
import { aimOf, isFinding, type Request, refKinds } from './request.ts';

export interface Surroundings {
  access: Access;
  state: State;
  /** These are all the citations that there are, so the state may forget the rest. */
  whole: boolean;
  signal?: AbortSignal;
}

class Overgrown extends Error {}

async function attempt(
  dir: string,
  remote: Remote,
  requests: Request[],
  { whole, signal }: Surroundings,
): Promise<Finding[]> {
  const memo = new Memo(dir);
  const store = new BareRepository(dir, signal).create();
  const history = new History(store, remote);
  const refs = await remote.refs(store, refKinds(requests));
  const aims = requests.map((request) => aimOf(request, refs));
  const wanted = unique(aims.flatMap((aim) => (isFinding(aim) ? [] : [aim.ref])));
  const dates = requests.flatMap(({ date, frozen }) => (frozen ? [] : (secondsOf(date) ?? [])));
  const tips = wanted.length
    ? await history.fetchTips(wanted, dates.length ? dates.reduce((a, b) => Math.min(a, b)) : undefined)
    : undefined;

  const questions = aims.map((aim, i) => {
    if (isFinding(aim)) return aim;
    const question = { ...aim, tip: tips?.get(aim.ref) ?? '', quotes: requests[i]?.quotes ?? [] };
    return { ...question, key: Memo.key(question) };
  });
  const open = new Map(
    questions.flatMap((question) =>
      isFinding(question) || memo.get(question.key) ? [] : [[question.key, question] as const],
    ),
  );
  if (open.size && memo.isOvergrown()) throw new Overgrown();
  // A quiet night never loads the code that compares.
  const answers = open.size
    ? await (await import('./answer.ts')).answer({ store, remote, history, memo }, [...open.values()])
    : undefined;
  memo.save(whole);
  return questions.map((question) =>
    isFinding(question) ? question : (answers?.get(question.key) ?? memo.get<Finding>(question.key) ?? NOT_COMPARED),
  );
}

/** A finding for each request. Only an abort, or a state folder that cannot be used, makes it throw. */
export async function verifyRepository(
  repository: string,
  requests: Request[],
  surroundings: Surroundings,
): Promise<Finding[]> {
  const { access, state, signal } = surroundings;
  try {
    const remote = new Remote(repository, access, await access.linkTo(repository), signal);
    return await state.withStore(repository, signal, async (dir) => {
      const warm = existsSync(dir);
      try {
        return await attempt(dir, remote, requests, surroundings);
      } catch (error) {
        if (!warm || signal?.aborted || error instanceof Broken || error instanceof Unreachable) throw error;
        // Whatever is wrong with the store, it is only a cache.
        rmSync(dir, { recursive: true, force: true });
        return await attempt(dir, remote, requests, surroundings);
      }
    });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof UsageError) throw error;
    return requests.map(() => uncompared(error instanceof Broken ? 'broken' : 'unreachable', messageOf(error)));
  }
}
