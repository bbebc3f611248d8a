// What earlier nights left in the state saves time, and changes no report.
import { join } from 'node:path';
import { expect } from 'vitest';
import { Memo } from '../../src/upstream/memo.ts';
import { readRecord, writeRecord } from '../../src/upstream/state.ts';
import { play } from '../support/play.mjs';
import { CONNECT, GATE, HEADER, OTHER } from '../support/samples.mjs';
import { swap } from '../support/world.mjs';

const EDITED = swap(GATE, '"decline"', '"cancel"');
const NIGHTS = [
  [{ 'gate.py': HEADER + EDITED }, ['changed', 'moved']],
  [{ 'other.py': HEADER + OTHER }, ['changed', 'moved']],
  [{ 'gate.py': swap(EDITED, CONNECT, ''), 'other.py': `${OTHER}\n\n${CONNECT}` }, ['changed', 'moved']],
  [{ 'gate.py': null, 'door.py': swap(EDITED, CONNECT, '') }, ['changed', 'moved']],
  [{ 'other.py': `${OTHER}\n\n${swap(CONNECT, 'timeout=30', 'timeout=5')}` }, ['changed', 'changed']],
  [{ 'door.py': null, 'gate.py': GATE, 'other.py': OTHER }, ['unchanged', 'unchanged']],
];

play({
  'night after night, a kept state gives the report of a fresh one': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE, 'other.py': OTHER }]);
    w.note('one', [repo.cite('gate.py:12-17'), repo.cite('gate.py:23-28')]);
    for (const [night, [files, verdicts]] of NIGHTS.entries()) {
      repo.commit(files);
      const [kept, fresh] = await Promise.all([w.check(), w.check(['--state', join(w.root, `state-${night}`)])]);
      expect(kept.notes).toEqual(fresh.notes);
      expect([night, kept.of('one').sources.map(({ verdict }) => verdict)]).toEqual([night, verdicts]);
    }
  },
  'results that another build left are not used': (w) => {
    const file = join(w.root, 'results');
    const memo = new Memo(file);
    memo.set('question', 'answer');
    memo.save({ onlyUsed: true });
    expect(new Memo(file).get('question')).toBe('answer');
    writeRecord(file, { ...readRecord(file), build: 'another' });
    expect(new Memo(file).get('question')).toBeUndefined();
  },
});
