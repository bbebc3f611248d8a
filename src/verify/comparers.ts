// Which thread compares a repository. Comparing is most of a busy night, and one thread leaves a core idle.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import pLimit from 'p-limit';
import { once } from '../collections.ts';
import { PACKAGE_FOLDER } from '../package.ts';
import type { Answers, Task } from './answer.ts';

export interface Comparer {
  /** Gets ready for these files. It never fails. */
  warmUp(files: string[]): Promise<void>;
  answer(task: Task): Promise<Answers>;
}

interface Thread extends Comparer {
  /** The citations of the repositories that it is working on. */
  load: number;
}

/** Fewer citations are compared in less time than a second thread takes to get up to speed. */
const LOAD_WORTH_HELP = 100;
/** Each repository's files are in memory until it is done. So many keep the threads busy while others wait for git. */
const COMPARED_AT_ONCE = 8;
/** By default, short-lived objects get 96 MB, which a large job fills. */
const HELPER_HEAP = { maxYoungGenerationSizeMb: 24 };

function thisThread(signal?: AbortSignal): Thread {
  // A quiet night never loads the code that compares.
  const loaded = once(() => import('./answer.ts'));
  return {
    load: 0,
    warmUp: async (files) => (await loaded()).warmUp(files),
    answer: async (task) => (await loaded()).answer(task, signal),
  };
}

function helperThread(signal?: AbortSignal): Thread & { end(): void } {
  const worker = new Worker(join(PACKAGE_FOLDER, 'dist/helper.js'), { execArgv: [], resourceLimits: HELPER_HEAP });
  const helper = createBirpc<Comparer & { abort(): void }>(
    {},
    { post: (data) => worker.postMessage(data), on: (listener) => worker.on('message', listener), timeout: -1 },
  );
  const abort = () => helper.abort().catch(() => {});
  const thread = {
    load: 0,
    warmUp: (files: string[]) => helper.warmUp(files).catch(() => {}),
    answer(task: Task) {
      signal?.throwIfAborted();
      return helper.answer(task);
    },
    end: () => void worker.terminate(),
  };
  let failure = new Error('the thread that compared it was ended');
  signal?.addEventListener('abort', abort);
  worker
    .on('error', (error: Error) => (failure = error))
    .on('exit', () => {
      signal?.removeEventListener('abort', abort);
      thread.load = Number.POSITIVE_INFINITY; // so that it is given no more
      helper.$close(failure);
    });
  return thread;
}

export class Comparers {
  private readonly own: Thread;
  private helper?: ReturnType<typeof helperThread>;
  private readonly whenThereIsRoom = pLimit(COMPARED_AT_ONCE);

  constructor(private readonly signal?: AbortSignal) {
    this.own = thisThread(signal);
  }

  private leastLoaded(): Thread {
    if (this.own.load >= LOAD_WORTH_HELP && availableParallelism() > 1) this.helper ??= helperThread(this.signal);
    return this.helper && this.helper.load < this.own.load ? this.helper : this.own;
  }

  /** A thread is chosen only once `work` asks for it, as it does not for a repository that has not moved. */
  async lend<T>(citations: number, work: (comparer: () => Comparer) => Promise<T>): Promise<T> {
    let thread: Thread | undefined;
    try {
      return await work(
        once(() => {
          thread = this.leastLoaded();
          thread.load += citations;
          const { warmUp, answer } = thread;
          return { warmUp, answer: (task) => this.whenThereIsRoom(answer, task) };
        }),
      );
    } finally {
      if (thread) thread.load -= citations;
    }
  }

  close(): void {
    this.helper?.end();
  }
}
