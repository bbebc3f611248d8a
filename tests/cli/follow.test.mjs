// Following code through renames, moves and formatters, and citing it by name.
import assert from 'node:assert/strict';
import { HOLDS } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { CLIENT, CONNECT, GATE, HEADER, OTHER } from '../support/samples.mjs';
import { cited, swap } from '../support/world.mjs';

const gate = (after, path, expected) => cited({ 'gate.py': GATE }, { 'gate.py': after }, path, expected);
const client = (after, path, expected) => cited({ 'client.ts': CLIENT }, { 'client.ts': after }, path, expected);
const WITHOUT_CONNECT = swap(GATE, `\n\n${CONNECT}`, '');
const DIFFERS = ['changed', 'gone'];
const HEADINGS =
  '## TB4: Config → Process\n\none\n\n## For example, on 3.11\n\ntwo\n\n## 2.0.0\n\nthree\n\n## Rest\n\nlast\n';
const release = (n) => `## ${n}.0\n\n### Breaking Changes\n\n- Removed option number ${n}.\n\n`;

/** In each sample, `symbol` holds the word "inside", and another definition holds "outside". */
const LANGUAGES = {
  'pool.py': [
    'Pool.take',
    'class Queue:\n    def take(self):\n        return "outside"\n\n\nclass Pool:\n    async def take(self):\n        return "inside"\n',
  ],
  'pool.ts': [
    'Pool.take',
    'class Queue {\n  take() {\n    return "outside";\n  }\n}\nexport class Pool {\n  private take = async () => {\n    return "inside";\n  };\n}\n',
  ],
  'pool.tsx': [
    'Pool',
    'const Queue = () => <p>outside</p>;\nexport default function Pool() {\n  return <p>inside</p>;\n}\n',
  ],
  'pool.mjs': [
    'pool.take',
    'export const pool = {\n  give() {\n    return "outside";\n  },\n  take() {\n    return "inside";\n  },\n};\n',
  ],
  'pool.rs': [
    'Pool.take',
    'impl Queue {\n    fn take(&self) -> &str {\n        "outside"\n    }\n}\n\nimpl<T> Source for Pool<T> {\n    fn take(&self) -> &str {\n        "inside"\n    }\n}\n',
  ],
  'pool.go': [
    'Pool.Take',
    'package pool\n\nfunc (q *Queue) Take() string {\n\treturn "outside"\n}\n\nfunc (p *Pool) Take() string {\n\treturn "inside"\n}\n',
  ],
  'Pool.java': [
    'Pool.take',
    'class Pool {\n  String give() {\n    return "outside";\n  }\n  String take() {\n    return take(1);\n  }\n  String take(int overload) {\n    return "inside";\n  }\n}\n',
  ],
  'Pool.cs': [
    'Pool.Take',
    'namespace Acme;\n\npublic class Pool\n{\n    public string Give() => "outside";\n\n    public string Take()\n    {\n        return "inside";\n    }\n}\n',
  ],
  'Pool.kt': [
    'Pool.take',
    'class Pool {\n    fun give(): String {\n        return "outside"\n    }\n\n    fun take(): String {\n        return "inside"\n    }\n}\n',
  ],
  'Pool.swift': [
    'Pool.take',
    'struct Pool {\n    func give() -> String {\n        return "outside"\n    }\n\n    func take() -> String {\n        return "inside"\n    }\n}\n',
  ],
  'pool.zig': [
    'take',
    'pub fn give() []const u8 {\n    return "outside";\n}\n\npub fn take() []const u8 {\n    return "inside";\n}\n',
  ],
  'pool.cpp': [
    'Pool::take',
    'const char *Pool::give() {\n  return "outside";\n}\n\nconst char *Pool::take() {\n  return "inside";\n}\n',
  ],
  'pool.rb': ['Pool.take', 'class Pool\n  def give\n    "outside"\n  end\n\n  def take\n    "inside"\n  end\nend\n'],
  'pool.md': [
    'Taking a connection',
    '# Pool\n\n## Taking a connection\n\n```sh\n# not a heading\n```\n\n### Details\n\ninside\n\n## Giving it back\n\noutside\n',
  ],
};

play({
  'the file was renamed': cited(
    { 'gate.py': GATE },
    { 'gate.py': null, 'src/consent.py': HEADER + GATE },
    'gate.py:12-17',
    { verdict: 'moved', now: 'src/consent.py:15-20' },
  ),
  'a whole file was renamed': cited({ 'gate.py': GATE }, { 'gate.py': null, 'src/gate.py': GATE }, 'gate.py', {
    verdict: 'moved',
    now: 'src/gate.py',
  }),
  'the function moved up its file': gate(
    swap(WITHOUT_CONNECT, 'class Gate', `${CONNECT}\n\nclass Gate`),
    'gate.py:23-28',
    { verdict: 'moved', now: 'gate.py:6-11' },
  ),
  'the function moved into another file': cited(
    { 'gate.py': GATE, 'net.py': OTHER },
    { 'gate.py': WITHOUT_CONNECT, 'net.py': `${OTHER}\n\n${CONNECT}` },
    'gate.py:23-28',
    { verdict: 'moved', now: 'net.py:5-10' },
  ),
  'one short line follows its function into another file': cited(
    { 'gate.py': GATE },
    { 'gate.py': WITHOUT_CONNECT, 'net.py': CONNECT },
    'gate.py:28',
    { verdict: 'moved', now: 'net.py:6' },
  ),
  'a signature that changed is found by its function': cited(
    { 'gate.py': GATE },
    { 'gate.py': WITHOUT_CONNECT, 'net.py': swap(CONNECT, 'transport)', 'transport, log)') },
    'gate.py:23',
    { verdict: 'changed', now: 'net.py:1' },
  ),
  'two ranges end up in two files': cited(
    { 'gate.py': GATE },
    { 'gate.py': WITHOUT_CONNECT, 'net.py': CONNECT },
    'gate.py:12-17,23-28',
    { verdict: 'moved', now: 'gate.py:12-17, net.py:1-6' },
  ),
  'the function moved into another file, and changed': async (w) => {
    const { targets } = await cited(
      { 'gate.py': GATE },
      { 'gate.py': WITHOUT_CONNECT, 'net.py': HEADER + swap(CONNECT, '30', '60') },
      'gate.py:23-28',
      'changed',
    )(w);
    assert.deepEqual([targets[0].file, targets[0].lines], ['net.py', [4, 9]]);
  },
  'the function was deleted, and an old copy of it remains': cited(
    { 'gate.py': GATE, 'vendor/gate.py': CONNECT },
    { 'gate.py': WITHOUT_CONNECT, 'vendor/gate.py': HEADER + CONNECT },
    'gate.py:23-28',
    'gone',
  ),
  'the function changed, and its old text was kept in a new file': cited(
    { 'gate.py': GATE },
    { 'gate.py': swap(GATE, '30', '60'), 'legacy.py': CONNECT },
    'gate.py:23-28',
    'changed',
  ),
  'the file moved and changed, and its old text was kept as a fixture': async (w) => {
    const after = {
      'core/src/gate.py': null,
      'core/src/net/gate.py': swap(GATE, '30', '60'),
      'tests/fixtures/v1/gate.py': GATE,
    };
    const { targets } = await cited({ 'core/src/gate.py': GATE }, after, 'core/src/gate.py:23-28', 'changed')(w);
    assert.equal(targets[0].file, 'core/src/net/gate.py');
  },
  'a common line was deleted, and is added elsewhere': cited(
    { 'gate.py': GATE },
    {
      'gate.py': WITHOUT_CONNECT,
      'pool.py': 'def take(pool):\n    for session in pool:\n        if session.idle:\n            return session\n',
    },
    'gate.py:28',
    DIFFERS,
  ),
  'the same lines, now inside a comment': client(
    swap(swap(CLIENT, '  async open', '  /*\n  async open'), '  }\n\n  close', '  }\n  */\n\n  close'),
    'client.ts:4-7',
    DIFFERS,
  ),

  'a formatter wrapped a call': gate(
    swap(
      GATE,
      'open(address, attempt=attempt, timeout=30)',
      'open(\n            address,\n            attempt=attempt,\n            timeout=30,\n        )',
    ),
    'gate.py:23-28',
    { verdict: 'reformatted', now: 'gate.py:23-32' },
  ),
  'a formatter changed quotes, semicolons and indentation': client(
    CLIENT.replaceAll("'", '"').replaceAll(';\n', '\n').replaceAll('  ', '\t'),
    'client.ts:4-7',
    { verdict: 'reformatted', now: 'client.ts:4-7' },
  ),
  'indentation that changes what Python does': gate(
    swap(GATE, '            return session', '        return session'),
    'gate.py:23-28',
    'changed',
  ),
  'indentation that changes what YAML says': cited(
    { 'ci.yml': 'a:\n  b: 1\n  c: 2\n' },
    { 'ci.yml': 'a:\n  b: 1\nc: 2\n' },
    'ci.yml:1-3',
    'changed',
  ),
  'a space inside a string': gate(swap(GATE, 'declining  browser', 'declining browser'), 'gate.py:12-17', 'changed'),
  'a comma that makes a tuple': cited(
    { 'a.py': 'MODES = ("form")\n' },
    { 'a.py': 'MODES = ("form",)\n' },
    'a.py:1',
    'changed',
  ),
  'a line break that ends a return': client(
    swap(CLIENT, 'return this.transport', 'return\n    this.transport'),
    'client.ts:4-7',
    'changed',
  ),
  'a comment says something else': gate(
    swap(GATE, 'which a terminal lacks', 'which is opened elsewhere'),
    'gate.py:12-17',
    'changed',
  ),

  'a guard added above the range, in the same function, is pointed out': async (w) => {
    const { nearby } = await gate(
      swap(
        GATE,
        '        # Browser',
        '        if request.trusted:\n            return request.open()\n        # Browser',
      ),
      'gate.py:14-16',
      'moved',
    )(w);
    assert.deepEqual(
      nearby.map((n) => n.symbol),
      ['Gate.ask'],
    );
  },
  'a changed constant that the range uses is pointed out': async (w) => {
    const { nearby } = await gate(swap(GATE, 'RETRIES = 3', 'RETRIES = 0'), 'gate.py:23-28', 'unchanged')(w);
    assert.deepEqual(
      nearby.map((n) => n.symbol),
      ['RETRIES'],
    );
  },
  'an unrelated change is not pointed out': gate(swap(GATE, 'self.prompt = None', 'del self.prompt'), 'gate.py:23-28', {
    verdict: 'unchanged',
    nearby: [],
  }),
  'what the note quotes and the code has lost is pointed out': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': swap(GATE, '"decline"', '"open"') }]);
    w.note('one', [repo.cite('gate.py:12-17')], {
      body: 'It checks `request.mode` first. The answer is `{"action": "decline"}` every time. See `other-note`.',
    });
    assert.deepEqual((await w.check()).of('one').sources[0].lostQuotes, ['{"action": "decline"}']);
  },

  ...Object.fromEntries(
    Object.entries(LANGUAGES).map(([file, [symbol, text]]) => [
      `a symbol in ${file}`,
      async (w) => {
        const repo = w.upstream([{ [file]: text }, { [file]: swap(text, 'outside', 'edited') }]);
        await w.expect(repo.cite(`${file}:${symbol}`), { verdict: 'unchanged', now: `${file}:${symbol}` });
        repo.commit({ [file]: swap(text, 'inside', 'edited') });
        await w.expect(repo.cite(`${file}:${symbol}`), 'changed');
      },
    ]),
  ),
  'a symbol that only shifted is unchanged': gate(HEADER + GATE, 'gate.py:Gate.ask', {
    verdict: 'unchanged',
    now: 'gate.py:Gate.ask',
  }),
  'a method cited without its class': gate(
    swap(GATE, 'self.prompt = None', 'del self.prompt'),
    'gate.py:ask',
    'unchanged',
  ),
  'the second of two symbols, a constant, changed': gate(
    swap(GATE, 'RETRIES = 3', 'RETRIES = 0'),
    'gate.py:Gate,RETRIES',
    'changed',
  ),
  'a decorator was added': gate(swap(GATE, '    def ask', '    @disabled\n    def ask'), 'gate.py:Gate.ask', 'changed'),
  'a Rust attribute was added': cited(
    { 'a.rs': 'fn take() -> u8 {\n    1\n}\n' },
    { 'a.rs': '#[cfg(test)]\nfn take() -> u8 {\n    1\n}\n' },
    'a.rs:take',
    'changed',
  ),
  'a symbol moved into another file': cited(
    { 'gate.py': GATE },
    { 'gate.py': WITHOUT_CONNECT, 'net.py': CONNECT },
    'gate.py:connect',
    { verdict: 'moved', now: 'net.py:connect' },
  ),
  'a symbol was renamed': gate(swap(GATE, 'def connect', 'def dial'), 'gate.py:connect', {
    verdict: 'changed',
    now: 'gate.py:dial',
  }),
  'a symbol was deleted': gate(WITHOUT_CONNECT, 'gate.py:connect', 'gone'),
  'a symbol that was never there': gate(HEADER + GATE, 'gate.py:disconnect', 'broken'),
  'a method cited under the wrong class, where only one has that name': gate(
    HEADER + GATE,
    'gate.py:Gate.connect',
    HOLDS,
  ),
  'a method was deleted, and another class has one of that name': cited(
    { 'pool.py': LANGUAGES['pool.py'][1] },
    { 'pool.py': swap(LANGUAGES['pool.py'][1], '    async def take(self):\n        return "inside"', '    pass') },
    'pool.py:Pool.take',
    DIFFERS,
  ),
  'headings with a colon, a comma and a leading digit': cited(
    { 'a.md': HEADINGS },
    { 'a.md': swap(HEADINGS, 'last', 'edited') },
    'a.md:TB4: Config → Process,For example, on 3.11,2.0.0',
    'unchanged',
  ),
  'a changelog gains another section with the cited heading': cited(
    { 'CHANGELOG.md': `# Log\n\n${release(1)}` },
    { 'CHANGELOG.md': `# Log\n\n${release(2)}${release(1)}` },
    'CHANGELOG.md:Breaking Changes',
    HOLDS,
  ),
  'a name in a language with no parser stands for the whole file': async (w) => {
    const repo = w.upstream([{ 'pool.xyz': 'proc take\n  one\nproc give\n  two\n' }, { 'other.py': OTHER }]);
    await w.expect(repo.cite('pool.xyz:take'), 'unchanged');
    repo.commit({ 'pool.xyz': 'proc take\n  one\nproc give\n  three\n' });
    await w.expect(repo.cite('pool.xyz:take'), 'changed');
  },
});
