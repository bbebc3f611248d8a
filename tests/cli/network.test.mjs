// What is fetched, from where, and what a failure means.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { addCommits } from '../../bench/generate.mjs';
import { atEnd, exec, write } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { CONNECT, GATE, HEADER, OTHER } from '../support/samples.mjs';
import { git, serve } from '../support/upstream.mjs';
import { daysAgo, shifted, swap } from '../support/world.mjs';

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

async function citeSilentHost(w, onConnection) {
  const host = await listening(createServer(onConnection));
  w.configure(`timeoutSeconds: 1\nhosts: ["https://${host}"]\n`);
  w.note('one', [{ url: `https://${host}/acme/widget`, commit: 'abcdef12', path: 'a.py' }]);
}

async function requestsOf(w, work) {
  const before = w.server.traffic.requests;
  await work();
  return w.server.traffic.requests - before;
}

play({
  'requests do not grow with the citations, and a quiet night is one ref query': async (w) => {
    const files = (text) => Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`f${i}.py`, `# ${i}\n${text}`]));
    const repo = w.upstream([files(GATE), files(HEADER + GATE), files(swap(GATE, '"decline"', '"open"'))]);
    w.note('one', [repo.cite('f0.py:13-18')]);
    const few = await requestsOf(w, () => w.check(['--state', 'few']));
    w.note(
      'one',
      Object.keys(files('')).map((file) => repo.cite(`${file}:13-18`)),
    );
    expect(await requestsOf(w, () => w.check())).toBe(few);
    expect(await requestsOf(w, () => w.check())).toBe(2);
  },
  'the versions in between come with the cited files if they are few, and else only for code that changed': async (
    w,
  ) => {
    const opened = swap(GATE, '"decline"', '"open"');
    for (const [edits, toTrace] of [
      [3, 0],
      [30, 2],
    ]) {
      const repo = w.upstream([{ 'gate.py': GATE }], { name: `acme/edited-${edits}` });
      const shas = Array.from({ length: edits }, (_, i) => repo.commit({ 'gate.py': `# ${i}\n${i ? opened : GATE}` }));
      expect(await requestsOf(w, () => w.expect(repo.cite('gate.py:23-28'), 'moved'))).toBe(5);
      w.note('one', [repo.cite('gate.py:13-18')]);
      const requests = await requestsOf(w, async () => {
        const { commits } = (await w.check(['--state', `s${edits}`])).of('one').sources[0];
        expect(commits.map(({ sha }) => sha)).toEqual([shas[1]]);
      });
      expect(requests).toBe(5 + toTrace);
    }
  },
  'many large versions in between take one request, and are not all in memory at once': async (w) => {
    const table = Array.from({ length: 10_000 }, (_, i) => `row ${i}\n`).join('');
    const names = Array.from({ length: 12 }, (_, i) => `table${i}.txt`);
    const files = (day) =>
      Object.fromEntries(
        names.map((name, i) => [name, `${name}\nlimit ${day > i ? 'raised' : 'low'}\n${table}day ${day}\n`]),
      );
    const repo = w.upstream(Array.from({ length: 30 }, (_, day) => files(day)));
    w.note(
      'one',
      names.map((name) => repo.cite(`${name}:1-4`)),
    );
    const requests = await requestsOf(w, async () => {
      const { sources } = (await w.check([], { NODE_OPTIONS: '--max-old-space-size=100' })).of('one');
      expect(sources.map(({ commits }) => commits.map(({ sha }) => sha))).toEqual(
        names.map((_, i) => [repo.commits[i + 1].sha]),
      );
    });
    expect(requests).toBe(3 + 2 + 2);
  },
  'the versions of a file that code moved to come with its version at the pin': async (w) => {
    const retimed = (seconds) => OTHER + swap(CONNECT, 'timeout=30', `timeout=${seconds}`);
    const repo = w.upstream([{ 'gate.py': GATE, 'net.py': OTHER }]);
    repo.commit({ 'gate.py': swap(GATE, CONNECT, ''), 'net.py': retimed(30) });
    const shas = [40, 50].map((seconds) => repo.commit({ 'net.py': retimed(seconds) }));
    repo.commit({ 'net.py': HEADER + retimed(50) });
    const requests = await requestsOf(w, async () => {
      const { commits, now } = await w.expect(repo.cite('gate.py:23-28'), 'changed');
      expect([now, ...commits.map(({ sha }) => sha)]).toEqual(['net.py:6-11', ...shas.toReversed()]);
    });
    // The history, and then the cited file, the candidates, and what those were before.
    expect(requests).toBe(3 + 2 + 2 + 2);
  },
  'a failure at any request of a search is unreachable, whatever its status': async (w) => {
    const repo = w.upstream([
      { 'gate.py': GATE, 'net.py': OTHER },
      { 'gate.py': swap(GATE, CONNECT, ''), 'net.py': OTHER + CONNECT },
    ]);
    const total = await requestsOf(w, () => w.expect(repo.cite('gate.py:23-28'), 'moved'));
    for (let from = 4; from <= total; from++) {
      let requests = 0;
      w.refuse = () => (++requests >= from ? [404, 401, 500][from % 3] : undefined);
      expect((await w.check(['--state', `s${from}`])).notes[0].sources[0].verdict, `from request ${from}`).toBe(
        'unreachable',
      );
    }
  },
  'a merge of an old branch does not bring the whole history into a warm store': async (w) => {
    const dir = join(w.root, 'upstream/acme/widget.git');
    const past = addCommits(
      dir,
      Array.from({ length: 4000 }, (_, i) => [900 - i / 10, { 'gate.py': GATE, 'a/count': `${i}` }]),
    );
    const pin = addCommits(dir, [
      [100, { 'a/count': 'x' }],
      [2, { 'a/count': 'y' }],
    ]);
    const source = {
      url: 'https://github.com/acme/widget',
      commit: `"${pin.slice(0, 8)}"`,
      path: 'gate.py:3',
      date: daysAgo(2),
    };
    await w.expect(source, 'unchanged');
    const merge = git(
      dir,
      '-c',
      'user.name=A',
      '-c',
      'user.email=a@example.com',
      'commit-tree',
      '-p',
      pin,
      '-p',
      past,
      '-m',
      'Merge',
      'main^{tree}',
    );
    git(dir, 'update-ref', 'refs/heads/main', merge);
    await w.expect(source, { verdict: 'unchanged', latest: merge });
    const [store] = globSync('.reverify/*/*.git', { cwd: w.dir, dot: true, onlyDirectories: true, absolute: true });
    expect(Number(git(store, 'rev-list', '--count', '--all'))).toBeLessThan(200);
  },
  'a host that keeps answering 429 is tried three times, and is no finding': async (w) => {
    w.refuse = () => 429;
    expect(await requestsOf(w, () => w.expect(shifted(w).cite('gate.py:12-17'), 'unreachable'))).toBe(3);
  },
  'a connection that never opens is given up, and no process keeps it': async (w) => {
    const closings = [];
    await citeSilentHost(w, (socket) => closings.push(once(socket.resume(), 'close').catch(() => {})));
    expect((await w.check([], { NO_PROXY: '127.0.0.1' })).notes[0].sources[0].reason).toMatch(/silent/);
    expect(await Promise.all(closings)).toHaveLength(3);
  },
  'where there is no ps, as in a slim container, a silent host is still given up': async (w) => {
    await citeSilentHost(w, (socket) => atEnd(() => socket.on('error', () => {}).destroy()));
    symlinkSync((await exec('sh', ['-c', 'command -v git'])).stdout.trim(), join(w.root, 'git'));
    expect((await w.check([], { NO_PROXY: '127.0.0.1', PATH: w.root })).notes[0].sources[0].reason).toMatch(/silent/);
  },
  'a renamed repository is followed': async (w) => {
    const source = shifted(w).cite('gate.py:12-17');
    w.refuse = (path, { url }) =>
      path.includes('/old/') ? [301, { location: url.replace('/old/', '/widget/') }] : undefined;
    await w.expect({ ...source, url: 'https://github.com/acme/old' }, 'moved');
  },
  'a redirect reaches another host only if the config lists it': async (w) => {
    const source = shifted(w).cite('gate.py:12-17');
    const other = await serve(join(w.root, 'upstream'));
    atEnd(other.close);
    w.refuse = (_, { url }) => [302, { location: other.url + url }];
    expect((await w.expect(source, 'broken')).reason).toMatch(/hosts/);
    expect(other.traffic.requests).toBe(0);
    w.configure(`hosts: ["${other.url}"]\n`);
    await w.expect(source, 'moved');
  },
  "a short pin that no branch holds is expanded by the notes' own forge": async (w) => {
    const repo = w.upstream([{ 'other.py': OTHER }, { 'gate.py': GATE }]);
    repo.git('update-ref', 'refs/pull/7/head', 'HEAD');
    repo.git('reset', '-q', '--hard', 'HEAD~');
    repo.commit({ 'gate.py': HEADER + GATE });
    const { sha } = repo.commits[1];
    const api = await listening(
      createHttpServer(({ url }, response) =>
        response.writeHead(url === `/repos/acme/widget/commits/${sha.slice(0, 8)}` ? 200 : 404).end(sha),
      ),
    );
    w.note('one', [{ ...repo.cite('gate.py:12-17', 1), url: `${w.server.url}/acme/widget` }]);
    const { notes } = await w.check([], { GITHUB_SERVER_URL: w.server.url, GITHUB_API_URL: `http://${api}` });
    expect(notes[0].sources[0]).toMatchObject({ verdict: 'moved', pin: sha });
  },
  "the user's git config and .netrc have no say, but their proxy does": async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': swap(GATE, '"decline"', '"open"') }]);
    w.note('one', [repo.cite('gate.py:12-17')]);
    const HOME = join(w.root, 'home');
    const config = `[core]\nautocrlf = true\n[diff]\nexternal = true\n[alias]\nlog = version\n[log]\nshowSignature = true\n[url "/nowhere/"]\ninsteadOf = ${w.server.url}\n[http]\nextraHeader = Authorization: mine\n`;
    write(join(HOME, '.gitconfig'), config);
    write(join(HOME, '.netrc'), 'machine 127.0.0.1 login me password secret\n');
    const [{ verdict, commits }] = (await w.check([], { HOME })).notes[0].sources;
    expect([verdict, commits.length, w.server.traffic.authorizations]).toEqual(['changed', 1, []]);
    let proxied = 0;
    const proxy = await listening(createHttpServer((_, response) => response.writeHead(404).end(`${++proxied}`)));
    write(join(HOME, '.gitconfig'), `${config}proxy = http://${proxy}\n`);
    await w.check([], { HOME, NO_PROXY: '', no_proxy: '' });
    expect(proxied).toBe(1);
  },
});
