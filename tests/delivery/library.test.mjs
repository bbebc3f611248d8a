import { expect } from 'vitest';
import { verify } from '../../src/index.ts';
import { play } from '../support/play.mjs';
import { GATE } from '../support/samples.mjs';
import { CHANGED } from '../support/two-notes.mjs';

const options = (w) => ({ cwd: w.dir, mirrors: { 'https://github.com/': w.server.url } });

play({
  'it gives the sources in order, and tells of its progress': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    const progress = [];
    const citations = [
      { ...repo.cite('gate.py:Gate.ask'), quotes: ['"decline"'] },
      { url: 'https://example.com' },
      repo.cite('gate.py:3'),
    ];
    const sources = await verify(citations, {
      ...options(w),
      onProgress: ({ done, total }) => progress.push(`${done}/${total}`),
    });
    expect(sources).toMatchObject([
      { verdict: 'changed', lostQuotes: ['"decline"'] },
      { verdict: 'unpinned' },
      { verdict: 'moved', now: 'gate.py:6' },
    ]);
    expect(progress).toEqual(['0/1', '1/1']);
  },
  'an abort ends it while a host is silent, and the next call is right': async (w) => {
    const citations = [w.upstream([{ 'gate.py': GATE }]).cite('gate.py:3')];
    const stop = new AbortController();
    w.refuse = () => new Promise(() => stop.abort(new Error('enough')));
    await expect(verify(citations, { ...options(w), signal: stop.signal })).rejects.toThrow('enough');
    w.refuse = () => undefined;
    expect(await verify(citations, options(w))).toMatchObject([{ verdict: 'unchanged' }]);
  },
  'bad input is named': async (w) => {
    await expect(verify([{ url: 'a', commit: 12345678 }], options(w))).rejects.toThrow('citations[0].commit');
    await expect(verify([], { mirror: {} })).rejects.toThrow('"mirrors"');
  },
});
