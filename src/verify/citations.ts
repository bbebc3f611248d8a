import pLimit from 'p-limit';
import { allEnded } from '../collections.ts';
import type { Settings } from '../settings/schema.ts';
import { Access } from '../upstream/access.ts';
import { State } from '../upstream/state.ts';
import { Comparers } from './comparers.ts';
import { type Citation, type Finding, NOT_COMPARED } from './report.ts';
import { verifyRepository } from './repository.ts';
import { isFinding, requestOf } from './request.ts';

export interface Progress {
  /** Repositories that are finished, of `total`. */
  done: number;
  total: number;
  /** The one that just finished. */
  repository?: string;
}

/** What every job is run with. */
export interface Context {
  cwd: string;
  env: Record<string, string | undefined>;
  settings: Settings;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const REPOSITORIES_AT_ONCE = 8;
/** A repository that takes longer, as on a silent host, gives its turn to the next and goes on beside it. */
const TURN_MS = 5000;

/** A finding for each citation, in their order. `whole` says that there are no others. */
export async function verifyCitations(
  citations: Citation[],
  { cwd, env, settings, signal, onProgress }: Context,
  whole = false,
): Promise<Finding[]> {
  const comparers = new Comparers(signal);
  const surroundings = {
    access: new Access(settings, cwd, env),
    state: new State(cwd, settings.state),
    comparers,
    whole,
    signal,
  };
  const asked = citations.map(requestOf);
  const findings = asked.map((request) => (isFinding(request) ? request : NOT_COMPARED));
  const requests = asked.flatMap((request, index) => (isFinding(request) ? [] : [{ request, index }]));
  const groups = [...Map.groupBy(requests, ({ request }) => request.repository.toLowerCase()).values()];
  const turn = pLimit(REPOSITORIES_AT_ONCE);
  const slowOnes = pLimit(4 * REPOSITORIES_AT_ONCE);
  let done = 0;

  async function verifyGroup(group: typeof requests): Promise<void> {
    const repository = group[0]?.request.repository ?? '';
    const found = await verifyRepository(
      repository,
      group.map(({ request }) => request),
      surroundings,
    );
    const mark = surroundings.access.isPrivate(repository) ? { private: true as const } : {};
    for (const [i, { index }] of group.entries()) if (found[i]) findings[index] = { ...found[i], ...mark };
    onProgress?.({ done: ++done, total: groups.length, repository });
  }

  async function inTurn(group: typeof requests): Promise<void> {
    let work: Promise<void> | undefined;
    await turn(() => {
      work = verifyGroup(group);
      return Promise.race([work, new Promise((resolve) => setTimeout(resolve, TURN_MS).unref())]);
    });
    await work;
  }

  signal?.throwIfAborted();
  onProgress?.({ done, total: groups.length });
  await allEnded(groups.map((group) => slowOnes(inTurn, group))).finally(() => comparers.close());
  return findings;
}
