// The second thread that compares. `comparers.ts` starts it.
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { answer, type Task, warmUp } from './answer.ts';

const stop = new AbortController();

createBirpc(
  { warmUp, answer: (task: Task) => answer(task, stop.signal), abort: () => stop.abort() },
  { post: (data) => parentPort?.postMessage(data), on: (listener) => parentPort?.on('message', listener) },
);
