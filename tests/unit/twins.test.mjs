// Cited lines that have an identical copy elsewhere in their file.
import { expect, test } from 'vitest';
import { HOLDS } from '../support/harness.mjs';
import { judge } from '../support/texts.mjs';

const HANDLER = '  server.onerror = (error) => {\n    throw error;\n  };\n';
const inTests = (...handlers) =>
  handlers
    .map(
      (handler, i) => `test('case ${'abc'[i]}', () => {\n  const server = start();\n${handler}  server.close();\n});\n`,
    )
    .join('');

test.each([
  ['deleted', ''],
  ['edited', HANDLER.replace('throw', 'return')],
])('a definition that was %s is not its twin in the next callback', (_, now) => {
  const [before, after] = [inTests(HANDLER, HANDLER, HANDLER), inTests(now, HANDLER, HANDLER)];
  expect(HOLDS).not.toContain(judge('a.ts', before, after, '3-5').verdict);
  const first = now ? 10 : 7;
  expect(judge('a.ts', before, after, '10-12').lines).toEqual([first, first + 2]);
});

const BODY = '    connection = pool.take_connection(timeout)\n    connection.begin_transaction()\n';
const define = (name, body = BODY) => `def ${name}(pool):\n${body}    return connection\n\n`;
const SHARED_END = 'def close_everything(pool):\n    pool.drain()\n    pool.forget()\n    pool.unlock()\n';

test.each([
  ['its name', 'reader'],
  ['a new name', 'open_reader'],
])('lines of a deleted function are not their twins in one that has %s', (_, name) => {
  const before = define('reader') + define('writer') + SHARED_END;
  expect(HOLDS).not.toContain(judge('a.py', before, define(name) + SHARED_END, '7-8').verdict);
});

test('lines hold in a renamed function, though their twins are left too', () => {
  const after = define('open_writer') + define('reader') + SHARED_END;
  const found = judge('a.py', define('reader') + define('writer') + SHARED_END, after, '7-8');
  expect(found).toMatchObject({ verdict: 'moved', lines: [2, 3] });
});

test('lines hold when both of their neighbours change, and those of their twins do not', () => {
  const between = (above, below) => `    ${above}(pool)\n${BODY}    ${below}(pool)\n`;
  const text = (own) => define('reader', between('warm', 'count')) + define('writer', own);
  const found = judge(
    'a.py',
    text(between('warm', 'count')),
    text(between('x = heat', 'tally').replace('(pool)', '(a)')),
    '10-11',
  );
  expect(found.verdict).toBe('unchanged');
});

test('a deleted member is not its twin in the next class, when what holds both was renamed', () => {
  const inner = (member) => `    class Stream:\n${member}`;
  const close = '      def close(self):\n        self.connection.close()\n';
  const text = (outer, first) => `class ${outer}:\n  class Reader:\n${inner(first)}  class Writer:\n${inner(close)}`;
  const [before, after] = [text('Files', close), text('Streams', '      pass\n')];
  for (const cited of ['4-5', 'Reader.Stream.close'])
    expect(HOLDS).not.toContain(judge('a.py', before, after, cited).verdict);
  expect(judge('a.py', before, after, 'Writer.Stream.close').lines).toEqual([7, 8]);
});

test('lines hold between two edited neighbours in a file without definitions, though they have a twin', () => {
  const job = (name, version) => `${name}:\n  tool: ${version}\n  cache: true\n  peer: ${version}\n`;
  const text = (version) => job('build', version) + job('deploy', 'old');
  expect(judge('a.yml', text('old'), text('new').replace('tool', 'with').replace('peer', 'also'), '3').verdict).toBe(
    'unchanged',
  );
});

test('a deleted row of digits is not the same row further up', () => {
  const [zeros, below] = [
    "  '0000' .\n",
    ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth'],
  ];
  const text = (row) => `set_coefficients(\n${zeros}  '0002',\n${row}  '0001'\n${below.join('\n')}\n`;
  expect(HOLDS).not.toContain(judge('a.php', text(zeros), text(''), '4').verdict);
});

test('lines of a deleted method are not their twins that have since got the same indentation', () => {
  const asMethod = (name) => define(name).replace(/^(?=.)/gm, '    ');
  const before = `${define('reader')}class Pool:\n${asMethod('writer')}`;
  expect(HOLDS).not.toContain(judge('a.py', before, `class Pool:\n${asMethod('reader')}`, '8-9').verdict);
});

test('hundreds of twins hold when all that is between them changes', () => {
  const text = (title) =>
    Array.from({ length: 300 }, (_, i) => `test('${title} ${i}', () => {\n${HANDLER}});\n`).join('');
  for (const cited of ['2-4', 'server.onerror'])
    expect(judge('a.ts', text('old'), text('new'), cited).verdict).toBe('unchanged');
});

test('lines of a deleted function are not a new copy of their twin', () => {
  const draining = (name) => define(name, `${BODY}    pool.drain(${name})\n`);
  const gone = `def rebuild(cache, index):\n    cache.clear(index)\n${BODY}    index.write_all(cache, force=True)\n`;
  const after = draining('reader') + draining('second_reader') + SHARED_END;
  expect(HOLDS).not.toContain(judge('a.py', draining('reader') + SHARED_END + gone, after, '13-14').verdict);
});
