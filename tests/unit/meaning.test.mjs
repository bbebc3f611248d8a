// Small edits that look like a formatter's and are not, and some that are.
import { expect, test } from 'vitest';
import { judge } from '../support/texts.mjs';

const verdict = (file, before, after) =>
  judge(file, `${before}\n`, `${after}\n`, `1-${before.split('\n').length}`).verdict;

test.each([
  ['a.py', 'x = grid[a]', 'x = grid[a,]'],
  ['a.py', '(a) = b', '(a,) = b'],
  ['a.py', 'x = a,', 'x = a'],
  ['a.py', 'def f():\n    "Its docstring."', 'def f():\n    "Its docstring.",'],
  ['a.py', 'x = (a + b) * c', 'x = a + b * c'],
  ['a.py', 'f((a, b))', 'f(a, b)'],
  ['a.py', 'assert (a, b)', 'assert a, b'],
  ['a.py', 'x = f"{a: d}"', 'x = f"{a:d}"'],
  ['a.py', 'x = r"\\""', "x = r'\"'"],
  ['a.py', 'x = 1.0', 'x = 1'],
  ['a.py', 'def f():\n    """One  two."""', 'def f():\n    """One two."""'],
  ['a.py', 'x = """a\n  b"""', 'x = """a\nb"""'],
  ['a.py', 'run(a)', '# run(a)'],
  ['a.ts', 'x = [a, ,];', 'x = [a,];'],
  ['a.ts', 'x = (a?.b).c;', 'x = a?.b.c;'],
  ['a.ts', 'x = (f(a)?.b).c;', 'x = f(a)?.b.c;'],
  ['a.ts', 'x = (a?.()).c;', 'x = a?.().c;'],
  ['a.ts', 'x = (a ?? b)!.c;', 'x = a ?? b!.c;'],
  ['a.ts', 'x = (await f)<T>(a);', 'x = await f<T>(a);'],
  ['a.js', '"use strict";', '("use strict");'],
  ['a.py', 'x = (a ^ b) & c', 'x = a ^ b & c'],
  ['a.py', 'x = await (a ** b)', 'x = await a ** b'],
  ['a.py', 'if (n := a) if b else c: pass', 'if n := a if b else c: pass'],
  ['a.rs', 'fn f() { (a.b)(); }', 'fn f() { a.b(); }'],
  ['a.kt', 'val x = a\n  + b', 'val x = a +\n  b'],
  ['a.kt', 'fun f() {\n  a\n  (b)\n}', 'fun f() {\n  a(b)\n}'],
  ['a.go', '//go:build a\npackage a', '// go:build a\npackage a'],
  ['a.cs', 'class A { Type x = typeof(B<,>); }', 'class A { Type x = typeof(B<>); }'],
  ['a.json', '{"a": 1.0}', '{"a": 1}'],
  ['a.ts', 'if (a); b();', 'if (a) b();'],
  ['a.ts', 'a();\n(b)();', 'a()\n(b)();'],
  ['a.ts', 'for (a; b; ) c();', 'for (; a; b) c();'],
  ['a.ts', 'x = `a  b`;', 'x = `a b`;'],
  ['a.ts', `x = \`\${a} \${b}\`;`, `x = \`\${a}\${b}\`;`],
  ['a.ts', 'x = /a b/;', 'x = /a  b/;'],
  ['a.ts', 'x = 100;', 'x = 10;'],
  ['a.ts', 'x = () => ({});', 'x = () => {};'],
  ['a.ts', 'f(() => { tools: [] });', 'f(() => ({ tools: [] }));'],
  ['a.ts', 'type A = (B | C)[];', 'type A = B | C[];'],
  ['a.ts', 'x = a ((( b;', 'x =  a ((( b;'],
  ['a.tsx', 'x = <p><b>a</b> b</p>;', 'x = <p><b>a</b>b</p>;'],
  ['a.rs', 'fn f() -> u8 { g() }', 'fn f() -> u8 { g(); }'],
  ['a.rs', 'fn f() { let x = (a); }', 'fn f() { let x = (a,); }'],
  ['a.rs', 'fn f() { vec![(a)]; }', 'fn f() { vec![(a,)]; }'],
  ['a.rs', '/// Doc\nfn f() {}', '// Doc\nfn f() {}'],
  ['a.c', "char c = 'a';", 'char c = "a";'],
  ['a.c', '#define F a - -b', '#define F a --b'],
  ['a.c', '#define F a < <b', '#define F a <<b'],
  ['a.c', '#define F(a, b) a ## b', '#define F(a, b) a # #b'],
  ['a.c', '#define F(x) -x', '#define F (x) -x'],
  ['a.c', '#define F (x) -x', '#define F\\\n(x) -x'],
  ['a.c', '#define F "a  b"', '#define F "a b"'],
  ['a.c', '#define F "a\\"  b"', '#define F "a\\" b"'],
  ['a.c', '#define F "a \\\n  b"', '#define F "a \\\n b"'],
  ['a.c', '#define F L"x"', '#define F L "x"'],
  ['a.c', '#define F 1e+5', '#define F 1e +5'],
  ['a.c', '#define F ab \\\ncd', '#define F ab\\\ncd'],
  ['a.c', '#define F a(); \\\n  b();', '#define F a();\n  b();'],
  ['a.cc', '#define F R"(a"  b)"', '#define F R"(a" b)"'],
  ['A.java', 'class A { boolean b = (x && y) || z; }', 'class A { boolean b = x && y || z; }'],
  ['a.rb', "x = '#{a}'", 'x = "#{a}"'],
  ['a.rb', 'f { |a| a }', 'f { |a,| a }'],
  ['a.yml', 'a: "1"', 'a: 1'],
  ['a.yml', 'a: |\n  x\n  y', 'a: |\n  x\n    y'],
  ['a.md', '- a\n- b', '- a\n  - b'],
  ['a.md', '```\na  b\n```', '```\na b\n```'],
  ['a.txt', 'a  b', 'a b'],
])('%s: %j to %j does not hold', (file, before, after) => {
  expect(['changed', 'gone']).toContain(verdict(file, before, after));
});

test.each([
  ['a.py', 'from a import b, c', 'from a import (\n    b,\n    c,\n)'],
  ['a.py', "for (a, b) in c:\n  x = u'it\\'s'", 'for a, b in c:\n    x = "it\'s"'],
  ['a.py', 'def f():\n  """One.\n\n  Two.\n  """', 'def f():\n    """One.\n\n    Two.\n    """'],
  ['a.ts', "x = a => ({'b': new C})", 'x = (a) => ({ b: new C() });'],
  ['a.ts', 'if (a) {\n  (b || c).d();\n}', 'if (a) {\n  ;(b || c).d()\n}'],
  ['a.ts', '// one two\n// three', '// one\n// two three'],
  ['a.ts', 'type A = B | C', 'type A =\n  | B\n  | C;'],
  ['a.tsx', 'x = <p>a <b>c</b></p>;', 'x = (\n  <p>\n    a{" "}\n    <b>c</b>\n  </p>\n);'],
  [
    'a.rs',
    'fn f() { match a { B => c(), } }',
    'fn f() {\n    match a {\n        B => {\n            c()\n        }\n    }\n}',
  ],
  [
    'a.rs',
    'fn f() { vec![g(a), &b]; }',
    'fn f() {\n    vec![\n        g(\n            a,\n        ),\n        &b,\n    ];\n}',
  ],
  ['a.rs', 'fn f() { let Some(a) = g() else { return }; }', 'fn f() {\n    let Some(a) = g() else { return };\n}'],
  ['a.cs', 'class A(int b) { int[] c = [b, 1]; }', 'class A(int b)\n{\n    int[] c = [b, 1];\n}'],
  ['a.ts', 'const limits = { low: 1, high: 2 };', 'const limits = {\n  low: 1,\n  high: 2,\n};'],
  ['a.c', '#define HOUR (60*60)', '#define HOUR (60 * 60)'],
  ['a.c', '#define HOUR 3600', '#  define HOUR 3600'],
  ['a.c', '#pragma pack(push,1)', '#  pragma pack(push, 1)'],
  [
    'a.h',
    '#define F(x) do { g(x, "a"); } while(0)',
    '#define F(x)   \\\n  do {         \\\n    g(x, "a"); \\\n  } while (0)',
  ],
  ['a.yml', "a:\n    b: 'x'", 'a:\n  b: "x"'],
  ['a.ts', 'x = (f(a?.b)).c[(d + e)];', 'x = f(a?.b).c[d + e];'],
  ['a.kt', 'val x = f(a\n  + b) +\n  (c)', 'val x = f(a + b) + (c)'],
  ['a.json', '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'],
  ['a.md', '* one two\n  three', '- one\n  two three'],
])('%s: %j to %j is reformatted', (file, before, after) => {
  expect(verdict(file, before, after)).toBe('reformatted');
});

const BODY = '    total = compute_the_total(items, discount)\n    record_the_total(total, ledger)\n';

test.each([
  ['a string', 'a.py', `def f():\n${BODY}`, `def f():\n    """\n${BODY}    """\n`],
  [
    '#if 0',
    'a.c',
    'int a;\nint first_value = 1;\nint second_value = 2;\n',
    'int a;\n#if 0\nint first_value = 1;\nint second_value = 2;\n#endif\n',
  ],
  [
    '#if false',
    'a.cs',
    'class A {\nint firstValue = 1;\nint secondValue = 2;\n}\n',
    'class A {\n#if false\nint firstValue = 1;\nint secondValue = 2;\n#endif\n}\n',
  ],
  [
    'a condition, in Python',
    'a.py',
    `def f():\n${BODY}`,
    `def f():\n    if never:\n${BODY.replaceAll('    ', '        ')}`,
  ],
])('lines that are now inside %s do not hold', (_, file, before, after) => {
  expect(judge(file, before, after, '2-3').verdict).toBe('changed');
});

test.each([
  ['a.rs', 'struct A {', 'first_value: u8,\nsecond_value: u8,', 'r##"', '"##'],
  ['a.cc', 'struct A {', 'int first_value = 1;\nint second_value = 2;', 'R"x(', ')x"'],
])('%s: lines do not hold inside a string that stands where the grammar has none', (file, head, body, open, close) => {
  const verdictOn = (middle) => judge(file, `${head}\n${body}\n}\n`, `${head}\n${middle}\n}\n`, '2-3').verdict;
  expect(verdictOn(`${open}\n${body}\n${close}`)).toBe('changed');
  expect(verdictOn(`${open}\n${close}\n${body}`)).toBe('moved');
});

const ARGUMENTS = '    first_argument,\n    second_argument,\n';
const call = (above = '', below = '') => `int a = f(\n${above}${ARGUMENTS}${below}    0);\n`;

test.each([
  ['a.c', '#if 0\n', '#endif\n', 'changed'],
  ['a.c', '#  if (0) /* for now */\n#ifdef A\n#endif\n', '#  endif\n', 'changed'],
  ['a.c', '#if 0 && defined(A)\n#if 1\n', '#endif\n#endif\n', 'changed'],
  ['a.cc', '#ifdef A\n#elif 0\n', '#endif\n', 'changed'],
  ['a.cc', '#if 1\n#else\n', '#endif\n', 'changed'],
  ['a.cs', '#if false\n', '#endif\n', 'changed'],
  ['a.swift', '#if false\n', '#endif\n', 'changed'],
  ['a.c', '#if 0\n#else\n', '#endif\n', 'moved'],
  ['a.c', '#if 0\n#endif\n', '', 'moved'],
  ['a.c', '#if 0 && A || B\n', '#endif\n', 'moved'],
  ['a.py', '# if false\n', '', 'moved'],
])('%s: lines between %j and %j are %s', (file, above, below, verdict) => {
  expect(judge(file, call(), call(above, below), '2-3').verdict).toBe(verdict);
});

test('a line of a macro does not hold when the macro now ends with it, or no longer does', () => {
  const [short, long] = ['#define F \\\n  first_step();\n', '#define F \\\n  first_step(); \\\n  second_step();\n'];
  expect(judge('a.c', short, long, '2').verdict).toBe('changed');
  expect(judge('a.c', long, short, '2').verdict).toBe('changed');
  expect(judge('a.c', long, long.replace('; ', ';   '), '2').verdict).toBe('reformatted');
});

test('Ruby that is now below __END__ does not hold', () => {
  expect(judge('a.rb', `start\n${BODY}`, `start\n__END__\n${BODY}`, '2-3').verdict).toBe('changed');
});

test('prose that became an example does not hold, and the first lines of an example hold when it grows above', () => {
  const lines = 'Run the installer first.\nThen restart the server.\n';
  const fenced = (more = '') => `\`\`\`\n${more}${lines}\`\`\`\n`;
  expect(judge('a.md', `\n${lines}`, fenced(), '2-3').verdict).toBe('changed');
  expect(judge('a.md', fenced(), fenced('Log in.\n'), '2-3')).toMatchObject({ verdict: 'moved', lines: [3, 4] });
});

test('code that changed in place is changed, though the same file keeps its old text', () => {
  const after = `import os\ndef f():\n${BODY.replace('discount', 'None')}\n\ndef f_legacy():\n${BODY}`;
  expect(judge('a.py', `def f():\n${BODY}`, after, '2-3')).toMatchObject({ verdict: 'changed', lines: [3, 4] });
});

test('of two identical lines, the deleted one is not taken for the other', () => {
  const text = (second) => `[read]\nretries = 3\n\n[write]\n${second}timeout = 1\n`;
  expect(['changed', 'gone']).toContain(judge('a.toml', text('retries = 3\n'), text(''), '5').verdict);
});

test('numbers that a formatter puts on lines of their own still count', () => {
  const before = 'table = [\n  1, 2, 3, scaled(4), 5, 6, 7\n]\n';
  const after = (last) =>
    `table = [\n${[1, 2, 3, 'scaled(4)', 5, 6, last].map((item) => `    ${item},\n`).join('')}]\n`;
  expect(judge('a.py', before, after(7), '2')).toMatchObject({ verdict: 'reformatted', lines: [2, 8] });
  expect(judge('a.py', before, after(8), '2').verdict).toBe('changed');
});

test('a range that was clamped is shortened once the file grows', () => {
  expect(judge('a.txt', 'one\ntwo\n', 'one\ntwo\nthree\n', '1-5')).toMatchObject({ verdict: 'moved', lines: [1, 2] });
});

test('a short line that changed is not taken for its twin at another depth', () => {
  const text = (word) =>
    `function f() {\n  for (const a of all) {\n    if (finished === true) {\n      continue;\n    }\n    if (more) {\n      if (finished === true) {\n        ${word};\n      }\n    }\n  }\n}\n`;
  expect(judge('a.js', text('continue'), text('break'), '8')).toMatchObject({ verdict: 'changed', lines: [8, 8] });
});

test('a row of a table does not name the same key in the other rows', () => {
  const before = `const rows = [\n  { name: 'a', limit: MOST },\n  { name: 'b', limit: 2 },\n];\nconst MOST = 1;\n`;
  const { nearby } = judge('a.ts', before, before.replace('limit: 2', 'limit: 3').replace('= 1', '= 4'), '2');
  expect(nearby.map(({ symbol }) => symbol)).toEqual(['MOST']);
});

test.each([
  ['LIMIT', ['LIMIT']],
  ['(LIMIT * 2)', ['LIMIT']],
  ['"LIMIT"', []],
  ['2 /* not LIMIT */', []],
  ['2 // not LIMIT', []],
])('a macro whose body is %s names %j', (body, symbols) => {
  const before = `#define LIMIT 1\n\n#define MOST ${body}\n`;
  expect(judge('a.c', before, before.replace('1', '3'), '3').nearby.map(({ symbol }) => symbol)).toEqual(symbols);
});

test.each([
  ['last lines', (text) => `${text}    undo(total)\n`, '+    undo(total)'],
  ['a decorator', (text) => `@never\n${text}`, '+@never'],
])('a function that is cited whole by its lines, and gains %s, is nearby', (_, edit, line) => {
  const before = `def f():\n${BODY}`;
  const { nearby } = judge('a.py', before, edit(before), '1-3');
  expect(nearby).toEqual([{ symbol: 'f', diff: expect.stringContaining(line) }]);
});

test('the diff of code that was indented anew and edited shows the edit', () => {
  const before = `def f():\n${BODY}`;
  const after = `class A:\n${before.replace('ledger', 'journal').replace(/^(?=.)/gm, '    ')}`;
  expect(judge('a.py', before, after, '1-3').diff.split('\n')).toEqual([
    '@@ -1,3 +2,3 @@',
    ' def f():',
    '     total = compute_the_total(items, discount)',
    '-    record_the_total(total, ledger)',
    '+    record_the_total(total, journal)',
    '\\ The indentation of all lines changed too, and is left out',
  ]);
});

test.each([
  ['a.py', 'while waiting:\n    poll()\n    # Back off.\n', '    ', 'sleep(1)\n'],
  ['a.yml', 'build:\n  name: all\n  # In order.\n', '  ', 'steps: []\n'],
])('%s: code that left its block does not hold because the comment above it stayed', (file, above, indent, code) => {
  expect(judge(file, above + indent + code, above + code, '3-4').verdict).toBe('changed');
});
