import { expect, vi } from 'vitest';
import { verify } from '../../src/index.ts';
import { play } from '../support/play.mjs';
import { CLIENT, GATE, HEADER } from '../support/samples.mjs';

// The real loader, sent after a Python grammar that is not there.
vi.mock('../../src/compare/syntax/parser.ts', async (original) => {
  const real = await original();
  return { ...real, parse: (grammar, ...rest) => real.parse(grammar.replace('python', 'missing'), ...rest) };
});

play({
  'a grammar that does not load is neither a pass nor a finding, and stops no other language': async (w) => {
    const repo = w.upstream([
      { 'gate.py': GATE, 'a.ts': CLIENT },
      { 'gate.py': HEADER + GATE, 'a.ts': `\n${CLIENT}` },
    ]);
    const citations = ['gate.py:connect', 'gate.py:12-17', 'a.ts:retry'].map((path) => repo.cite(path));
    const failure = { verdict: 'unreachable', reason: expect.stringContaining('parser failed') };
    expect(await verify(citations, { cwd: w.dir, mirrors: { 'https://github.com/': w.server.url } })).toMatchObject([
      failure,
      failure,
      { verdict: 'unchanged' },
    ]);
  },
});
