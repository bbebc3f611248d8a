// A large job is compared on two threads, and that changes nothing but its speed.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { verify } from '../../src/index.ts';
import { play } from '../support/play.mjs';
import { CONNECT, GATE, HEADER, OTHER } from '../support/samples.mjs';
import { swap } from '../support/world.mjs';

const CITED = { 'gate.py:3': 'moved', 'gate.py:12-17': 'changed', 'gate.py:23-28': 'moved', 'net.py:999': 'broken' };
/** The requests of a cold repository before its first blobs. */
const FOR_HISTORY = 3;

/** Two repositories, each with enough citations to be worth a thread. */
function largeJob(w) {
  const edited = HEADER + swap(swap(GATE, '"decline"', '"open"'), CONNECT, '');
  const history = [
    { 'gate.py': GATE, 'net.py': OTHER },
    { 'gate.py': edited, 'net.py': OTHER + CONNECT },
  ];
  const halves = ['acme/one', 'acme/two'].map((name) => {
    const repo = w.upstream(history, { name });
    return Array.from({ length: 30 }, () => Object.keys(CITED).map((path) => repo.cite(path))).flat();
  });
  const options = { cwd: w.dir, mirrors: { 'https://github.com/': w.server.url } };
  return { halves, citations: halves.flat(), options };
}

function afterHistory(w, answer) {
  const counts = {};
  w.refuse = (path) => {
    const name = path.split('/')[2];
    counts[name] = (counts[name] ?? 0) + 1;
    return counts[name] > FOR_HISTORY ? answer() : undefined;
  };
}

/** Gives the threads that were started while `work` ran. */
async function watchingThreads(work) {
  const threads = [];
  const note = (thread) => threads.push(thread);
  process.on('worker', note);
  await work(threads).finally(() => process.off('worker', note));
  return threads;
}

// The cases share the process whose threads they watch, so they take turns.
describe.skipIf(availableParallelism() < 2)('two threads', () =>
  play(
    {
      'they give the results of one, and a night without news starts none': async (w) => {
        const { halves, citations, options } = largeJob(w);
        const alone = [];
        const forOneAtATime = await watchingThreads(async () => {
          for (const half of halves) alone.push(...(await verify(half, { ...options, state: join(w.root, 'alone') })));
        });
        expect(alone.slice(0, 4).map(({ verdict }) => verdict)).toEqual(Object.values(CITED));
        const night = () => watchingThreads(async () => expect(await verify(citations, options)).toEqual(alone));
        expect([forOneAtATime, await night(), await night()].map(({ length }) => length)).toEqual([0, 1, 0]);
      },
      'an outage is unreachable on both, with its cause': async (w) => {
        const { citations, options } = largeJob(w);
        afterHistory(w, () => 404);
        for (const source of await verify(citations, options))
          expect(source).toMatchObject({ verdict: 'unreachable', reason: expect.stringMatching(/^could not fetch/) });
      },
      'an abort ends both while their hosts are silent': async (w) => {
        const { citations, options } = largeJob(w);
        const stop = new AbortController();
        let waiting = 0;
        afterHistory(w, () => new Promise(() => ++waiting === 2 && stop.abort(new Error('enough'))));
        await expect(verify(citations, { ...options, timeoutSeconds: 600, signal: stop.signal })).rejects.toThrow(
          'enough',
        );
      },
      'what a thread that died was given is unreachable, and the next night is right': async (w) => {
        const { citations, options } = largeJob(w);
        const unreachable = async () =>
          (await verify(citations, options)).filter(({ verdict }) => verdict === 'unreachable').length;
        await watchingThreads(async (threads) => {
          afterHistory(w, async () => void (await threads[0].terminate()));
          expect(await unreachable()).toBe(citations.length / 2);
        });
        expect(await unreachable()).toBe(0);
      },
    },
    { concurrent: false },
  ),
);
