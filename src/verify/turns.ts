// One thread compares for all repositories, and their processes wait on it for their next step.
import { setImmediate } from 'node:timers/promises';
import PQueue from 'p-queue';

const MOST_BUSY_MS = 4;
const turns = new PQueue({ concurrency: 1 });
let pausedAt = 0;

/** Work that leads to more requests is urgent. The rest is done while those are under way. Turns do not nest. */
export function inTurn(work: () => Promise<void>, { urgent = true } = {}): Promise<void> {
  return turns.add(work, { priority: Number(urgent) });
}

/** Now and then, lets the processes be heard. */
export async function pause(): Promise<void> {
  if (performance.now() - pausedAt < MOST_BUSY_MS) return;
  await setImmediate();
  pausedAt = performance.now();
}
