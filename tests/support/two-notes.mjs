import { host } from './repository.mjs';
import { GATE, HEADER } from './samples.mjs';
import { swap } from './world.mjs';

export const CHANGED = HEADER + swap(GATE, '"decline"', '"open"');
export const [STALE, VERIFIED] = ['reverify/stale/differs', 'reverify/verified'];

/** Two notes: the code under `holds` only shifted, the code under `differs` changed. */
export async function twoNotes(w, { after = CHANGED, message = 'Open browser requests', forge = host } = {}) {
  const upstream = w.upstream([{ 'gate.py': GATE }]);
  upstream.commit({ 'gate.py': after }, { message });
  w.note('holds', [upstream.cite('gate.py:23-28')]);
  w.note('differs', [upstream.cite('gate.py:12-17')]);
  return { upstream, notes: await forge(w) };
}
