import { setFlagsFromString } from 'node:v8';

/** For the command line and the Action, which own their process. The library leaves its host's settings alone. */
export function tuneRuntime(): void {
  // A run is over in seconds, and compiling inlined code takes the core that git needs.
  setFlagsFromString('--no-turbo-inlining');
  // Otherwise the heap of a large run grows to several times what it holds.
  setFlagsFromString('--heap-growing-percent=40');
}
