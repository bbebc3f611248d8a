// Everything for one cited repository: ask where it is now, and compare only what is not known already.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../collections.ts';
import { secondsOf } from '../dates.ts';
import { digest } from '../digest.ts';
import { messageOf, UsageError } from '../errors.ts';
import { BareRepository } from '../git/bare.ts';
import { possibleFiles } from '../notes/path.ts';
import { type Access, Broken } from '../upstream/access.ts';
import { isOvergrown, noteFreshSize } from '../upstream/growth.ts';
import { History } from '../upstream/history.ts';
import { Memo } from '../upstream/memo.ts';
import { Remote, Unreachable } from '../upstream/remote.ts';
import type { State } from '../upstream/state.ts';
import type { Comparer, Comparers } from './comparers.ts';
import { type Finding, NOT_COMPARED, uncompared } from './report.ts';
import { aimOf, isFinding, type Request, refKinds } from './request.ts';

export interface Surroundings {
  access: Access;
  state: State;
  comparers: Comparers;
  /** These are all the citations that there are, so the state may forget the rest. */
  whole: boolean;
  signal?: AbortSignal;
}

async function attempt(
  store: BareRepository,
  remote: Remote,
  requests: Request[],
  whole: boolean,
  comparer: () => Comparer,
): Promise<Finding[]> {
  const memo = new Memo(join(store.dir, 'findings'));
  const refs = await remote.refs(store, refKinds(requests));
  const aims = requests.map((request) => aimOf(request, refs));
  const wanted = unique(aims.flatMap((aim) => (isFinding(aim) ? [] : [aim.ref])));
  const dates = aims.flatMap((aim, i) => (isFinding(aim) || aim.frozen ? [] : (secondsOf(requests[i]?.date) ?? [])));
  const readAt = dates.length ? dates.reduce((a, b) => Math.min(a, b)) : undefined;
  // Until the commits are here there is nothing else to do.
  const prepare = () => void comparer().warmUp(requests.flatMap(({ path = '' }) => possibleFiles(path)));
  const tips = wanted.length ? await new History(store, remote).fetchTips(wanted, readAt, prepare) : undefined;

  const questions = aims.map((aim, i) => {
    if (isFinding(aim)) return aim;
    const question = { ...aim, tip: tips?.get(aim.ref) ?? '', quotes: requests[i]?.quotes ?? [] };
    return { ...question, key: digest(question) };
  });
  const open = new Map(
    questions.flatMap((question) =>
      isFinding(question) || memo.get(question.key) ? [] : [[question.key, question] as const],
    ),
  );
  if (open.size && isOvergrown(store.dir)) throw new Error('the store has outgrown its use');
  const answers = open.size
    ? await comparer().answer({ dir: store.dir, remote: remote.data, questions: [...open.values()] })
    : undefined;
  if (typeof answers === 'string') throw new Unreachable(answers);
  // A missing commit can turn up, and a failure can pass, while the tip stays where it is.
  for (const [key, finding] of answers ?? [])
    if (finding.pin && finding.verdict !== 'unreachable') memo.set(key, finding);
  memo.save({ onlyUsed: whole });
  if (whole && open.size) noteFreshSize(store.dir);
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
  const { access, state, comparers, whole, signal } = surroundings;
  try {
    const remote = new Remote(repository, access, await access.linkTo(repository), signal);
    return await state.withStore(repository, signal, async (dir) => {
      const warm = existsSync(dir);
      const inStore = () => {
        const store = new BareRepository(dir, signal).create();
        return comparers
          .lend(requests.length, (comparer) => attempt(store, remote, requests, whole, comparer))
          .finally(() => store.close());
      };
      try {
        return await inStore();
      } catch (error) {
        if (!warm || signal?.aborted || error instanceof Broken || error instanceof Unreachable) throw error;
        // Whatever is wrong with the store, it is only a cache.
        rmSync(dir, { recursive: true, force: true });
        return await inStore();
      }
    });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof UsageError) throw error;
    return requests.map(() => uncompared(error instanceof Broken ? 'broken' : 'unreachable', messageOf(error)));
  }
}
