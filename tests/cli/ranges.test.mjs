// Verdicts on line ranges, files and folders, and which commits are compared.
import assert from 'node:assert/strict';
import { dirname } from 'node:path';
import { configure, HOLDS } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER, OTHER } from '../support/samples.mjs';
import { cited, daysAgo, swap } from '../support/world.mjs';

const gate = (after, path, expected) => cited({ 'gate.py': GATE }, { 'gate.py': after }, path, expected);
const DECLINE_DROPPED = swap(GATE, '"decline"', '"open"');
const guard = (name, status) =>
  `def ${name}(request):\n    token = request.header("token")\n    if token is None:\n        return reject(${status})\n    return ${name}_body(request)\n\n\n`;

play({
  'the pin is the latest commit': (w) => w.expect(w.upstream([{ 'gate.py': GATE }]).cite('gate.py:12-17'), 'unchanged'),
  'another file changed': cited({ 'gate.py': GATE }, { 'other.py': OTHER }, 'gate.py:12-17', 'unchanged'),
  'an edit below the range': gate(swap(GATE, 'timeout=30', 'timeout=60'), 'gate.py:12-17', {
    verdict: 'unchanged',
    now: 'gate.py:12-17',
  }),
  'lines added above': gate(HEADER + GATE, 'gate.py:12-17', { verdict: 'moved', now: 'gate.py:15-20' }),
  'lines removed above': gate(swap(GATE, 'import logging\n\n', ''), 'gate.py:12-17', {
    verdict: 'moved',
    now: 'gate.py:10-15',
  }),
  'a single line': gate(HEADER + GATE, 'gate.py:3', { verdict: 'moved', now: 'gate.py:6' }),
  'a line added just outside each end': gate(
    swap(swap(GATE, '    def ask', '    limit = 1\n    def ask'), 'fields)}\n', 'fields)}\n    other = 2\n'),
    'gate.py:12-17',
    { verdict: 'moved', now: 'gate.py:13-18' },
  ),
  'a line added inside': gate(
    swap(
      GATE,
      '            return {"action": "decline"}',
      '            request.open()\n            return {"action": "decline"}',
    ),
    'gate.py:12-17',
    'changed',
  ),
  'a line removed inside': gate(
    swap(GATE, '            return {"action": "decline"}\n', ''),
    'gate.py:12-17',
    'changed',
  ),
  'an edit on the last line': gate(swap(GATE, 'self.prompt(request.fields)', '{}'), 'gate.py:12-17', 'changed'),
  'an edit inside comes with its diff, and not the rest of the file': async (w) => {
    const { targets } = await gate(
      swap(HEADER + DECLINE_DROPPED, 'timeout=30', 'timeout=60'),
      'gate.py:12-17',
      'changed',
    )(w);
    assert.deepEqual(targets[0].lines, [15, 20]);
    assert.match(targets[0].diff, /^-.*"decline"\}\n\+.*"open"\}/m);
    assert.doesNotMatch(targets[0].diff, /timeout/);
  },
  'the commit that made the change is named, and no other': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    const sha = repo.commit({ 'gate.py': HEADER + DECLINE_DROPPED }, { message: 'Open browser requests' });
    repo.commit({ 'gate.py': `${HEADER}${DECLINE_DROPPED}\n\n${OTHER}` });
    const { commits } = await w.expect(repo.cite('gate.py:12-17'), 'changed');
    assert.deepEqual(
      commits.map((c) => [c.sha, c.subject]),
      [[sha, 'Open browser requests']],
    );
  },
  'two ranges shift by different amounts': gate(
    swap(HEADER + GATE, 'def connect', `${OTHER}\n\ndef connect`),
    'gate.py:12-17,23-28',
    { verdict: 'moved', now: 'gate.py:15-20,30-35' },
  ),
  'the second of two ranges changed': gate(swap(GATE, 'timeout=30', 'timeout=60'), 'gate.py:12-17,23-28', 'changed'),
  'changed and changed back': (w) =>
    w.expect(
      w.upstream([{ 'gate.py': GATE }, { 'gate.py': DECLINE_DROPPED }, { 'gate.py': GATE }]).cite('gate.py:12-17'),
      'unchanged',
    ),
  'the file was deleted': cited({ 'gate.py': GATE, 'other.py': OTHER }, { 'gate.py': null }, 'gate.py:12-17', 'gone'),
  'the cited lines changed while their twin did not': cited(
    { 'api.py': guard('read', 401) + guard('write', 401) },
    { 'api.py': guard('read', 401) + guard('write', 403) },
    'api.py:9-11',
    'changed',
  ),
  'a twin of the cited lines is added in their old place': cited(
    { 'api.py': guard('write', 401) },
    { 'api.py': guard('read', 401) + guard('write', 401) },
    'api.py:2-4',
    { verdict: 'moved', now: 'api.py:9-11' },
  ),
  'upstream switched to CRLF': gate(GATE.replaceAll('\n', '\r\n'), 'gate.py:12-17', {
    verdict: HOLDS,
    now: 'gate.py:12-17',
  }),
  'the last line had no newline, and more follows now': cited(
    { 'gate.py': GATE.trimEnd() },
    { 'gate.py': `${GATE}\n\n${OTHER}` },
    'gate.py:23-28',
    { verdict: HOLDS, now: 'gate.py:23-28' },
  ),
  'a path with a space, brackets and an accent': cited(
    { 'app/[id]/café menu.py': GATE },
    { 'app/[id]/café menu.py': HEADER + GATE },
    'app/[id]/café menu.py:12-17',
    { verdict: 'moved', now: 'app/[id]/café menu.py:15-20' },
  ),
  'a whole file that is the same': cited({ 'gate.py': GATE }, { 'other.py': OTHER }, 'gate.py', 'unchanged'),
  'a whole file that differs': gate(DECLINE_DROPPED, 'gate.py', 'changed'),
  'a binary file that differs': cited(
    { 'logo.png': Buffer.from([0, 255, 1]) },
    { 'logo.png': Buffer.from([0, 254, 1]) },
    'logo.png',
    'changed',
  ),
  'a folder that is the same': cited({ 'src/gate.py': GATE }, { 'other.py': OTHER }, 'src/', 'unchanged'),
  'a folder that gained a file': cited({ 'src/gate.py': GATE }, { 'src/other.py': OTHER }, 'src', 'changed'),

  'the default branch is not main': (w) =>
    w.expect(
      w.upstream([{ 'gate.py': GATE }, { 'gate.py': DECLINE_DROPPED }], { branch: 'trunk' }).cite('gate.py:12-17'),
      'changed',
    ),
  'the default branch changes between runs': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }]);
    await w.expect(repo.cite('gate.py:12-17'), 'unchanged');
    repo.git('checkout', '-q', '-b', 'next');
    repo.commit({ 'gate.py': DECLINE_DROPPED });
    await w.expect(repo.cite('gate.py:12-17'), 'changed');
  },
  'a /tree/<branch> url follows that branch': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }]);
    repo.git('checkout', '-q', '-b', 'release/1.x');
    const latest = repo.commit({ 'gate.py': HEADER + GATE });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'gate.py': DECLINE_DROPPED });
    await w.expect(
      { ...repo.cite('gate.py:12-17'), url: `${repo.url}/tree/release/1.x` },
      { verdict: 'moved', latest },
    );
  },
  'a /tree/<tag> url is frozen, and says how the latest code compares': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': DECLINE_DROPPED }]);
    repo.git(
      '-c',
      'user.name=Upstream',
      '-c',
      'user.email=upstream@example.com',
      'tag',
      '-a',
      '-m',
      'Release',
      'v2.3.0',
      repo.commits[0].sha,
    );
    await w.expect(
      { ...repo.cite('gate.py:12-17'), url: `${repo.url}/tree/v2.3.0` },
      { verdict: 'frozen', atLatest: 'changed' },
    );
  },
  'a repository frozen in the config': async (w) => {
    w.configure('frozen:\n  - repository: https://github.com/acme/widget\n');
    await gate(DECLINE_DROPPED, 'gate.py:12-17', 'frozen')(w);
  },
  'a permalink as the url': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': DECLINE_DROPPED }]);
    await w.expect({ url: `${repo.url}/blob/${repo.commits[0].sha}/gate.py#L12-L17` }, 'changed');
  },
  'a pin much older than the date it was read': async (w) => {
    const repo = w.upstream();
    repo.commit({ 'gate.py': GATE }, { age: 900 });
    repo.commit({ 'gate.py': HEADER + GATE }, { age: 800 });
    await w.expect({ ...repo.cite('gate.py:12-17'), date: daysAgo(1) }, 'moved');
  },
  'a recent pin, under a merge of an old branch': async (w) => {
    const repo = w.upstream();
    repo.commit({ 'gate.py': GATE }, { age: 200 });
    repo.git('checkout', '-q', '-b', 'old');
    repo.commit({ 'other.py': OTHER }, { age: 190 });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'gate.py': HEADER + GATE }, { age: 9 });
    const sha = repo.commit({ 'gate.py': HEADER + DECLINE_DROPPED }, { age: 5 });
    repo.git(
      '-c',
      'user.name=Upstream',
      '-c',
      'user.email=upstream@example.com',
      'merge',
      '-q',
      '--no-ff',
      '-m',
      'Merge',
      'old',
    );
    const { commits } = await w.expect(repo.cite('gate.py:15-20', 2), 'changed');
    assert.deepEqual(
      commits.map((c) => c.sha),
      [sha],
    );
  },
  'a source with no date': (w) =>
    w.expect(
      { ...w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]).cite('gate.py:12-17'), date: undefined },
      'moved',
    ),
  'an older pin is added after the first run': async (w) => {
    const repo = w.upstream();
    repo.commit({ 'gate.py': DECLINE_DROPPED }, { age: 700 });
    repo.commit({ 'other.py': OTHER }, { age: 400 });
    repo.commit({ 'gate.py': GATE }, { age: 3 });
    await w.expect(repo.cite('gate.py:12-17', 2), 'unchanged');
    await w.expect(repo.cite('gate.py:12-17', 0), 'changed');
  },
  'a short pin that only another branch holds': async (w) => {
    const repo = w.upstream([{ 'other.py': OTHER }]);
    repo.git('checkout', '-q', '-b', 'feature');
    repo.commit({ 'gate.py': GATE });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'gate.py': HEADER + GATE });
    await w.expect(repo.cite('gate.py:12-17', 1), 'moved');
  },
  'a full pin that a squash merge left behind': async (w) => {
    const repo = w.upstream([{ 'other.py': OTHER }, { 'gate.py': GATE }]);
    repo.git('update-ref', 'refs/pull/7/head', 'HEAD');
    repo.git('reset', '-q', '--hard', 'HEAD~');
    repo.commit({ 'gate.py': HEADER + GATE });
    await w.expect({ ...repo.cite('gate.py:12-17', 1), commit: repo.commits[1].sha }, 'moved');
  },

  'a mirror that is a local folder': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + GATE }]);
    configure(w.dir, dirname(dirname(repo.dir)));
    await w.expect(repo.cite('gate.py:12-17'), 'moved');
  },
  'the latest commit is behind the pin': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'other.py': OTHER }]);
    repo.git('branch', 'ahead');
    repo.git('reset', '-q', '--hard', 'HEAD~');
    await w.expect(repo.cite('gate.py:12-17', 1), 'unreachable');
  },

  'a source with no commit': (w) =>
    w.expect(
      { url: w.upstream([{ 'runs/a@1.0+b/wire.jsonl': '{}\n' }]).url, path: 'runs/a@1.0+b/wire.jsonl' },
      'unpinned',
    ),
  'a web page is never fetched': async (w) => {
    await w.expect({ url: `${w.server.url}/blog/post`, title: 'a page' }, 'unpinned');
    assert.equal(w.server.traffic.requests, 0);
  },
  'a pin that does not exist': (w) =>
    w.expect({ ...w.upstream([{ 'gate.py': GATE }]).cite('gate.py:12-17'), commit: 'ffffeeee' }, 'broken'),
  'a path that was not there at the pin': gate(HEADER + GATE, 'gates.py:12-17', 'broken'),
  'a range that starts past the end of the file': gate(HEADER + GATE, 'gate.py:120-170', 'broken'),
  'a range that ends a little past the end of the file': gate(HEADER + GATE, 'gate.py:23-30', {
    verdict: 'moved',
    now: 'gate.py:26-31',
  }),
  'a repository that does not exist': (w) =>
    w.expect({ url: 'https://github.com/acme/none', commit: 'abcdef12', path: 'gate.py:1-2' }, 'broken'),
  'an outage, even with a warm state': async (w) => {
    const source = w.upstream([{ 'gate.py': GATE }]).cite('gate.py:12-17');
    await w.expect(source, 'unchanged');
    w.refuse = () => 503;
    await w.expect(source, 'unreachable');
  },

  'outcomes of notes, and exit codes': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': DECLINE_DROPPED }]);
    const [holds, differs, wrong] = ['gate.py:23-28', 'gate.py:12-17', 'none.py'].map((path) => repo.cite(path));
    const page = { url: 'https://example.com/post' };
    w.note('a', [holds, page]);
    w.note('b', [holds, differs, wrong]);
    w.note('c', [holds, wrong]);
    w.note('d', [page]);
    w.note('e', [differs], { status: 'superseded' });
    w.note('f', [holds], { status: 'stale' });
    const report = await w.check();
    assert.deepEqual(
      [...'abcdef'].map((id) => report.of(id).outcome),
      ['verified', 'stale', 'blocked', 'skipped', 'skipped', 'skipped'],
    );
    assert.equal(report.code, 1);
    assert.equal((await w.run('check', 'a', 'research/d.md')).code, 0);
    assert.equal((await w.run('check', 'c')).code, 1);
    assert.equal((await w.run('check', 'no-such-note')).code, 2);
  },
  'checking one note fetches only what it cites': async (w) => {
    w.note('a', [w.upstream([{ 'gate.py': GATE }]).cite('gate.py:12-17')]);
    w.note('b', [w.upstream([{ 'gate.py': GATE }], { name: 'acme/second' }).cite('gate.py:12-17')]);
    const paths = [];
    w.refuse = (path) => void paths.push(path);
    assert.deepEqual(
      (await w.check(['a'])).notes.map((n) => n.outcome),
      ['verified'],
    );
    assert.ok(!paths.some((path) => path.includes('second')));
  },
});
