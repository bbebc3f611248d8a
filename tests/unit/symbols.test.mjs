import { expect, test } from 'vitest';
import { judge } from '../support/texts.mjs';

/** Each file, and the lines that each name stands for. */
const CASES = {
  'a.py': [
    'import x\n# About it.\n@cached\nclass Pool:\n    size: int = 3\n    def _take(self):\n        def inner():\n            pass\n        local = 1\n\ntype Id = int\n',
    {
      Pool: [3, 9],
      'Pool.size': [5, 5],
      _take: [6, 9],
      'Pool.inner': [7, 8],
      local: [9, 9],
      Id: [11, 11],
      'Pool._take()': [6, 9],
    },
  ],
  'a.ts': [
    'export function f(a: string): void;\nexport function f(a: number): void;\nexport function f(a) {\n}\n@sealed\nexport class Pool {\n  @logged\n  #take() {\n  }\n}\nexport interface Shape {\n  area(): number;\n}\ntype Id =\n  string;\nenum Mode { A }\nexport const info = {\n  name: "x",\n};\n',
    {
      f: [1, 4],
      Pool: [5, 10],
      'Pool.#take': [7, 9],
      'Pool.take': [7, 9],
      'Shape.area': [12, 12],
      Id: [14, 15],
      Mode: [16, 16],
      info: [17, 19],
      'info.name': [18, 18],
    },
  ],
  'a.js': ['exports.take = function () {\n};\nclass A {\n  static b = 1;\n}\n', { take: [1, 2], 'A.b': [4, 4] }],
  'a.rs': [
    '/// Doc.\n#[derive(Debug)]\npub struct Pool<T> {\n    size: T,\n}\nconst MAX: u8 = 1;\nimpl<T> Drop for Pool<T> {\n    fn drop(&mut self) {}\n}\nmacro_rules! m {\n    () => {};\n}\nenum E {\n    A,\n}\n',
    { Pool: [2, 9], MAX: [6, 6], 'Pool::drop': [8, 8], m: [10, 12], 'E::A': [14, 14] },
  ],
  'a.go': [
    'package a\n\nconst (\n\tMax = 1\n)\n\ntype Pool[T any] struct {\n\tsize int\n}\n\nfunc (p *Pool[T]) take() {\n}\n',
    { Max: [4, 4], Pool: [7, 9], '(*Pool).take': [11, 12] },
  ],
  'A.java': [
    '/** Doc. */\nclass A {\n  static final int MAX = 1;\n  A() {}\n  @Override\n  void take() {}\n  record R(int a) {}\n}\n',
    { A: [2, 8], MAX: [3, 3], 'A.A': [4, 4], 'A#take': [5, 6], R: [7, 7] },
  ],
  'A.cs': [
    'namespace Acme\n{\n    [Sealed]\n    class A\n    {\n        const int Max = 1;\n        int Size { get; }\n        A() { }\n    }\n}\n',
    { A: [3, 9], Max: [6, 6], 'A.Size': [7, 7] },
  ],
  'a.kt': [
    'const val MAX = 1\nobject Pool {\n    private fun String.take() {\n    }\n}\n',
    { MAX: [1, 1], Pool: [2, 5], 'Pool.take': [3, 4] },
  ],
  'a.swift': [
    'let max = 1\nstruct Pool {\n    init() {}\n}\nextension Pool {\n    func take() {}\n}\n',
    { max: [1, 1], Pool: [2, 7], 'Pool.take': [6, 6], 'Pool.init': [3, 3] },
  ],
  'a.zig': [
    'const max = 1;\npub const Pool = struct {\n    pub fn take() void {\n    }\n};\n',
    { max: [1, 1], Pool: [2, 5], 'Pool.take': [3, 4] },
  ],
  'a.c': [
    '#define MAX 1\ntypedef struct {\n  int size;\n} pool;\nstatic char *take(struct other *p) {\n  return 0;\n}\n',
    { MAX: [1, 1], pool: [2, 4], take: [5, 7] },
  ],
  'a.cpp': [
    'namespace acme {\ntemplate <class T>\nclass Pool {\n  void take() {\n  }\n};\n}\n',
    { Pool: [2, 6], 'acme::Pool::take': [4, 5] },
  ],
  'a.rb': [
    'module Acme\n  MAX = 1\n  class Pool\n    def self.empty?\n    end\n  end\nend\n',
    { MAX: [2, 2], 'Acme::Pool': [3, 6], 'Pool.empty?': [4, 5] },
  ],
  'a.md': [
    '---\ntitle: x\n---\n# The `pool` #\n\nSet-up\n------\n\none\n\n## [1.0](https://example.com/a,b) (2026)\n\ntwo\n',
    { 'The pool': [4, 13], 'Set-up': [6, 9], '[1.0](https://example.com/a,b) (2026)': [11, 13] },
  ],
};

for (const [file, [text, names]] of Object.entries(CASES)) {
  test.each(Object.entries(names))(`${file}: %s`, (name, lines) => {
    expect(judge(file, text, text, name)).toMatchObject({ kind: 'symbol', lines });
  });
}

const CLASS = (name, more = '') => `class ${name}:\n    def take(self):\n        return self.items.pop()\n${more}`;

test('a method whose class was renamed holds, under its new name', () => {
  expect(judge('a.py', CLASS('Pool'), CLASS('Stock'), 'Pool.take')).toMatchObject({
    verdict: 'moved',
    name: 'Stock.take',
  });
});

test('a bare name that another class gains is made exact', () => {
  expect(judge('a.py', CLASS('Pool'), CLASS('Pool', CLASS('Queue')), 'take')).toMatchObject({
    verdict: 'moved',
    name: 'Pool.take',
  });
});

test('a wrong owner is broken where the bare name is not unique', () => {
  expect(judge('a.py', CLASS('Pool', CLASS('Queue')), '', 'Stack.take').verdict).toBe('broken');
});

test('a new overload is a change', () => {
  expect(
    judge('A.java', 'class A {\n  void f() {}\n}\n', 'class A {\n  void f() {}\n  void f(int a) {}\n}\n', 'A.f')
      .verdict,
  ).toBe('changed');
});

test('a name that the parser can no longer place is not gone', () => {
  expect(judge('a.py', 'def take():\n    pass\n', 'def def ((( take\n', 'take').verdict).toBe('changed');
});

test('a section that slid under a release heading holds', () => {
  const fixed = '### Fixed\n\n- The pool no longer leaks.\n';
  expect(
    judge('C.md', `## Unreleased\n\n${fixed}`, `## Unreleased\n\n### Fixed\n\n- Other.\n\n## 2.0\n\n${fixed}`, 'Fixed')
      .verdict,
  ).toBe('unchanged');
});

test('C# that the grammar does not know leaves a method whole', () => {
  const text = (last) =>
    `namespace A;\n\nclass P(int a)\n{\n    int[] Take()\n    {\n        int[] x = [1, .. y];\n        return ${last};\n    }\n}\n`;
  expect(judge('P.cs', text('x'), text('null'), 'Take').verdict).toBe('changed');
});

test('a function that is now inside #if 0 does not hold, and the diff shows why', () => {
  const take = 'int take(void) {\n  return 1;\n}\n';
  expect(judge('a.c', take, `#if 0\n${take}#endif\n`, 'take')).toMatchObject({
    verdict: 'changed',
    diff: expect.stringContaining('+#if 0'),
  });
});

const KOTLIN_BODY = '  fun size(): Int {\n    return 1\n  }\n}\n';
const BROKEN_C = '\nint @ broken;\n';

test.each([
  ['a getter', 'a.kt', 'class A {\n  val size: Int\n    get() = 1\n  val other = 0\n}\n', 'A.size', [2, 3]],
  ['a setter', 'a.kt', 'class A {\n  var size = run {\n    0\n  }\n    set(v) { keep(1) }\n}\n', 'size', [2, 5]],
  ['an annotation', 'a.kt', '@Retry("1")\nfun f() = 0\n\nclass B {\n}\nval c = 0\n', 'f', [1, 2]],
  [
    'an annotation of several lines',
    'a.kt',
    '@Retry(\n  "1"\n)\nfun f() = 0\n\nclass B {\n}\nval c = 0\n',
    'f',
    [1, 4],
  ],
  ['the body after a constructor', 'a.kt', `class Pool\n@Inject\nconstructor(a: A) {\n${KOTLIN_BODY}`, 'Pool', [1, 7]],
  [
    'a member after a constructor',
    'a.kt',
    `class Queue {\n  fun size() = 0\n}\nclass Pool\n@Inject constructor(a: A) {\n${KOTLIN_BODY}`,
    'Pool.size',
    [6, 8],
  ],
  ['a last line of a type', 'a.swift', 'typealias All =\n    A\n    & B1\nlet other = 0\n', 'All', [1, 3]],
  ['heredocs', 'a.rb', 'TEXTS = [<<~A, <<~B]\n  a\nA\n  1\nB\nOTHER = 0\n', 'TEXTS', [1, 5]],
  [
    'what follows a label',
    'a.c',
    'int f(void)\n{\n  if (a) {\n#if A\n  }\n#else\n  }\n#endif\n  g();\nout:\n  return 1;\n}\n',
    'f',
    [1, 12],
  ],
  ['a macro, and no more', 'a.c', `void f(void)\n{\n#define MOST \\\n  1\n  g();\n}${BROKEN_C}`, 'MOST', [3, 4]],
  [
    'the rest of a namespace, after a macro that ends in a brace',
    'a.cc',
    'namespace a {\n#define CHECK(x) \\\n  do { \\\n  } while (x)\nvoid g() {\n#if A\n}\n#else\n}\n#endif\nint last = 1;\n}\n',
    'a',
    [1, 12],
  ],
  ['a function, and no more', 'a.cc', `namespace a {\nint f() {\n  return 1;\n}\n}${BROKEN_C}`, 'f', [2, 4]],
])('a definition that the grammar may cut short includes %s', (_, file, text, name, lines) => {
  expect(judge(file, text, text, name)).toMatchObject({ kind: 'symbol', lines });
  expect(judge(file, text, text.replace('1', '2'), name)).toMatchObject({ verdict: 'changed', lines });
});
