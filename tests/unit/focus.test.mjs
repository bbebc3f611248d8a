// Statements that two versions share are left out of their parse, which must change no answer.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { focusOn } from '../../src/compare/focus.ts';
import { definitionsOf, fullName } from '../../src/compare/symbols.ts';
import { citationsIn, corpus, SEEDED } from '../support/corpus.mjs';
import { lacking } from '../support/play.mjs';
import { GATE, OTHER } from '../support/samples.mjs';
import { documentOf, judge } from '../support/texts.mjs';

const joined = (...lines) => `${lines.join('\n')}\n`;
const symbols = ({ nearby }) => nearby.map(({ symbol }) => symbol);

test('what is neither cited nor changed is not parsed', () => {
  const before = documentOf('a.py', `${GATE}\n\n${OTHER}`);
  const after = documentOf('a.py', before.text.replace('value * 2', 'value * 3'));
  const outlines = focusOn([{ kind: 'range', span: [25, 26] }], before, after).map((version) =>
    definitionsOf(version).map(fullName),
  );
  expect(outlines).toEqual([
    ['connect', 'unrelated'],
    ['connect', 'unrelated'],
  ]);
});

test('the ends of two strings are not left out together', () => {
  const before = joined(
    'import os',
    'FIRST = """',
    'one',
    'two',
    '"""',
    'SECOND = """',
    'three',
    'four',
    'five',
    '"""',
    'print(SECOND)',
  );
  expect(symbols(judge('a.py', before, before.replace('five', 'six'), '11'))).toEqual(['SECOND']);
});

test('nor are those of strings that only the parser sees', () => {
  const before = joined(
    'use a;',
    'const FIRST: &str = "',
    'one;',
    'two;',
    '";',
    'const SECOND: &str = "',
    'three;',
    'four;',
    'five;',
    '";',
    'fn f() { g(SECOND); }',
  ).replace('use a;', 'use a;\nconst A: &str = "\nzero;\nnil;\nnone;\n";');
  expect(symbols(judge('a.rs', before, before.replace('zero', 'null').replace('five', 'six'), '16'))).toEqual([
    'SECOND',
  ]);
});

test('code that moved under an old #if 0 does not hold', () => {
  const cited = 'int the_number_of_open_connections_in_the_shared_pool_today = 1;';
  const rest = ['int b;', 'int c;', '#endif', 'int d;', '#if 0', 'int e;', 'int f;'];
  const before = joined('#if A', 'int a;', cited, ...rest, '#endif');
  expect(judge('a.c', before, joined('#if A', 'int a;', ...rest, cited, '#endif'), '3').verdict).toBe('changed');
});

test('functions that are not indented are not run together', () => {
  const before = joined(
    'function a() {',
    'one();',
    'two();',
    'three();',
    '}',
    'function b() {',
    'four();',
    'five();',
    'six();',
    '}',
  );
  expect(symbols(judge('a.js', before, before.replace('six', 'seven'), '2'))).toEqual([]);
});

test('a decorator stays with its function', () => {
  const before = joined('import os', 'A = 1', '@cached', '# Why.', 'def load():', '    return 1', 'load()');
  const [{ diff }] = judge('a.py', before, before.replace('return 1', 'return 2'), '7').nearby;
  expect(diff).toMatch(/^@@ -3,4 \+3,4 @@\n @cached/);
});

test('a new decorator is a change to the function below it', () => {
  const before = joined('import os', 'def load():', '    return 1', 'A = 1', 'B = 2', 'load()');
  expect(symbols(judge('a.py', before, before.replace('def', '@cached\ndef'), '6'))).toEqual(['load']);
});

test('a type that was left out still owns its methods', () => {
  const head = ['package a', 'var x = 1', 'type A struct{}', 'type B struct{}', 'var y = 2'];
  const before = joined(...head, 'func (a A) Close() {', '\tflush(a.buffer, a.limit)', '}');
  const after = joined(...head, 'func (b *B) Close(ctx Context) error {', '\treturn ctx.Err()', '}');
  expect(judge('a.go', before, after, '6-8').verdict).toBe('gone');
});

const EDITS = {
  rename: (lines, at) => lines.with(at, lines[at].replace(/\w{4,}/, '$&Anew')),
  remove: (lines, at, length) => lines.toSpliced(at, 1 + (length % 3)),
  repeat: (lines, at, length) => lines.toSpliced(at, 0, ...lines.slice(at, at + length)),
  disable: (lines, at, length, [open, close]) => lines.toSpliced(at + length, 0, close).toSpliced(at, 0, open),
};

for (const [extension, needs, marks] of [
  ['ts', [], ['/*', '*/']],
  ['js', [], ['`', '`']],
  ['rs', [], ['/*', '*/']],
  ['py', ['python3'], ['"""', '"""']],
  ['go', ['go'], ['/*', '*/']],
]) {
  test.skipIf(lacking(...needs))(`edits to .${extension} files are judged as from whole parses`, async () => {
    const documents = corpus[extension](12).map((text, i) => documentOf(`f${i}.${extension}`, text));
    const edits = fc.array(
      fc.tuple(fc.constantFrom(...Object.values(EDITS)), fc.integer({ min: -40, max: 40 }), fc.nat(40)),
      { minLength: 1, maxLength: 3 },
    );
    const property = fc.property(citationsIn(documents), edits, ({ document, first, last }, steps) => {
      const after = steps
        .reduce(
          (lines, [edit, offset, length]) => edit(lines, Math.abs(first + offset) % lines.length, length, marks),
          document.lines,
        )
        .join('\n');
      const [focused, whole] = [false, true].map((all) => {
        const { verdict, lines, diff, nearby } = judge(document.file, document, after, `${first}-${last}`, {
          whole: all,
        });
        return { verdict, lines, diff, nearby };
      });
      expect(focused).toEqual(whole);
    });
    await fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 2 });
  });
}
