// For the command line and the Action, which own their process. The library leaves these settings to its host.
import { setFlagsFromString } from 'node:v8';

const MANY_NOTES = 2000;

/** Left alone, the heap of a large run grows to several times what it holds. A small run is faster that way. */
export function fitHeapTo(notes: number): void {
  if (notes > MANY_NOTES) setFlagsFromString('--heap-growing-percent=40');
}
