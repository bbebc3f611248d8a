// GitHub's side, against a stand-in whose requests and replies are validated by GitHub's OpenAPI description.
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { onGitHub, TOKEN } from '../support/github.mjs';
import { reverify, today, write } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { CHANGED, STALE, twoNotes, VERIFIED } from '../support/two-notes.mjs';
import { git } from '../support/upstream.mjs';
import { swap } from '../support/world.mjs';

const setUp = async (w) => {
  const { upstream, notes } = await twoNotes(w, { forge: onGitHub });
  return { upstream, hub: notes };
};
const writes = (hub) => hub.calls.filter((call) => call.write);
const stalePull = (hub) => hub.pulls().find(({ head }) => head.ref === STALE);
const close = (item) =>
  Object.assign(item, { state: 'closed', closed_at: new Date().toISOString(), updated_at: new Date().toISOString() });
const theirs = (n, more) => ({
  title: `Theirs ${n}`,
  body: '',
  user: { login: 'someone' },
  head: { ref: `topic-${n}`, sha: 'a', repo: { id: 1 } },
  ...more,
});

/** Answers the first call of an operation in another way. */
function onceAt(id, reply) {
  let done = false;
  return (call) => {
    if (done || call.id !== id) return undefined;
    done = true;
    return reply;
  };
}

play({
  'the first night makes one push for all branches, and the second writes nothing': async (w) => {
    const { hub } = await setUp(w);
    const pushes = [];
    w.refuse = (path) => void (path.endsWith('git-receive-pack') && pushes.push(path));
    expect((await hub.night()).pulls).toEqual([1, 2]);
    expect(hub.branches()).toEqual([STALE, VERIFIED]);
    expect(hub.dashboard().body).toContain(`#${stalePull(hub).number}, \`gate.py:12-17\``);
    await hub.night();
    expect([writes(hub), pushes.length]).toEqual([[], 1]);
  },
  'its pull requests are found past the first hundred, and a fork with their marker is not one of them': async (w) => {
    const { hub } = await setUp(w);
    await hub.night();
    const fork = hub.add(theirs(0, { body: stalePull(hub).body, head: { ref: STALE, sha: 'a', repo: { id: 2 } } }));
    for (let n = 1; n <= 230; n++) hub.add(theirs(n));
    await hub.night();
    expect([writes(hub), fork.state]).toEqual([[], 'open']);
  },
  'a quiet night over 100 notes makes at most 10 requests, however much was closed': async (w) => {
    const upstream = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    for (let n = 0; n < 100; n++) w.note(`n${n}`, [upstream.cite(n < 25 ? 'gate.py:12-17' : 'gate.py:23-28')]);
    const hub = await onGitHub(w);
    await hub.night();
    hub.pulls().forEach(close);
    await hub.night();
    for (let n = 0; n < 3000; n++) close(hub.add(theirs(n)));
    await hub.night();
    expect([writes(hub), hub.branches().length]).toEqual([[], 10]);
    expect(hub.calls.length).toBeLessThanOrEqual(10);
  },
  ...Object.fromEntries(
    Object.entries({
      primary: [
        403,
        { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000)}` },
        { message: 'API rate limit exceeded' },
      ],
      secondary: [429, { 'retry-after': '1' }, { message: 'You have exceeded a secondary rate limit.' }],
    }).map(([kind, reply]) => [
      `the ${kind} rate limit is waited out`,
      async (w) => {
        const { hub } = await setUp(w);
        hub.before = onceAt('pulls/create', reply);
        await hub.night();
        expect(hub.branches()).toEqual([STALE, VERIFIED]);
      },
    ]),
  ),
  'a POST whose answer is lost is not sent again, and the next run finds what it made': async (w) => {
    const { hub } = await setUp(w);
    hub.after = onceAt('issues/create', [502, {}, { message: 'Bad gateway' }]);
    await expect(hub.night()).rejects.toThrow(/502/);
    await hub.night();
    expect(hub.items.map(({ title }) => title).filter((title) => title.includes('dashboard'))).toHaveLength(1);
  },
  'a lookup that fails creates nothing': async (w) => {
    const { hub } = await setUp(w);
    for (const id of ['repos/get', 'pulls/list', 'issues/list-for-repo']) {
      hub.before = (call) => call.id === id && [500, {}, { message: 'Oops' }];
      await expect(hub.night()).rejects.toThrow(/500/);
      expect([hub.items, git(hub.dir, 'branch', '--list', 'reverify/*')]).toEqual([[], '']);
    }
  },
  'where Actions may not open pull requests, the dashboard has the findings and the run names the setting': async (
    w,
  ) => {
    const { hub } = await setUp(w);
    hub.mayOpenPulls = false;
    expect((await hub.night()).failure).toContain('Allow GitHub Actions to create and approve pull requests');
    expect(hub.dashboard().body).toMatch(/differs\.md.*gate\.py:12-17.*changed/);
    await hub.night();
    expect(writes(hub).map(({ id }) => id)).toEqual(['pulls/create']);
    hub.mayOpenPulls = true;
    await hub.night();
    expect(hub.branches()).toEqual([STALE, VERIFIED]);
  },
  'a checkout that is one commit deep and holds credentials gets in no way': async (w) => {
    const { hub } = await setUp(w);
    const checkout = join(w.root, 'checkout');
    git(w.root, 'clone', '-q', '--depth=1', `file://${hub.dir}`, checkout);
    git(checkout, 'config', `http.${w.server.url}/.extraheader`, 'AUTHORIZATION: basic b3RoZXI=');
    const sent = new Set();
    w.refuse = (path, { headersDistinct }) =>
      void sent.add(`${path.split('/')[1]} ${headersDistinct.authorization?.map((value) => atob(value.slice(6)))}`);
    await hub.night([], checkout);
    expect(hub.branches()).toEqual([STALE, VERIFIED]);
    expect([...sent]).toEqual([`owner x-access-token:${TOKEN}`, 'acme undefined']);
  },
  'a run that is cut off at any one of its writes is completed by the next': async (w) => {
    const { hub, upstream } = await setUp(w);
    await hub.night();
    stalePull(hub).body = swap(stalePull(hub).body, '- [ ]', '- [x]');
    upstream.commit({ 'gate.py': swap(swap(CHANGED, '30', '60'), '"accept"', '"cancel"') });
    const saved = structuredClone([hub.items, hub.comments]);
    cpSync(hub.dir, `${hub.dir}.saved`, { recursive: true });
    const trees = () => git(hub.dir, 'for-each-ref', '--format=%(refname) %(tree)');
    const endState = () => [hub.items.map(({ title, body, state }) => [title, body, state]), hub.comments, trees()];
    const { actions } = await hub.night();
    expect(new Set(actions.map(({ type }) => type))).toEqual(
      new Set(['close', 'push', 'rewrite', 'open', 'comment', 'dashboard']),
    );
    const [expected, total] = [endState(), writes(hub).length + 1];
    for (let cut = 0; cut < total; cut++) {
      [hub.items, hub.comments] = structuredClone(saved);
      rmSync(hub.dir, { recursive: true });
      cpSync(`${hub.dir}.saved`, hub.dir, { recursive: true });
      let left = cut;
      hub.before = (call) => call.write && left-- <= 0 && [400, {}, { message: 'Cut off' }];
      w.refuse = (path) => (path.endsWith('git-receive-pack') && left-- <= 0 ? 400 : undefined);
      await expect(hub.night()).rejects.toThrow();
      left = Number.POSITIVE_INFINITY;
      await hub.night();
      expect(endState(), `cut after ${cut} writes`).toEqual(expected);
    }
  },
  "a person's push during the run is not overwritten, and a tick adds the re-pin on top of it": async (w) => {
    const { hub, upstream } = await setUp(w);
    await hub.night();
    upstream.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
    w.write('differs', `${w.read('differs')}\nEdited on main.\n`);
    hub.push();
    let lookups = 0;
    hub.before = ({ id }) => {
      if (id !== 'pulls/list' || ++lookups !== 2) return;
      w.write('differs', `${w.read('differs')}\nA fix.\n`);
      hub.asOwner('commit', '-q', '-am', 'Fix');
      hub.asOwner('push', '-q', '--force', hub.dir, `HEAD:${STALE}`);
    };
    await expect(hub.night()).rejects.toThrow(/someone pushed/);
    stalePull(hub).body = swap(stalePull(hub).body, '- [ ]', '- [x]');
    await hub.night();
    await hub.night();
    expect(hub.read(STALE, 'differs')).toMatch(new RegExp(`gate.py:15-20[^]*lastVerified: ${today}[^]*A fix`));
    expect([git(hub.dir, 'log', '-1', '--format=%s', `${STALE}~`), hub.comments.length, writes(hub)]).toEqual([
      'Fix',
      1,
      [],
    ]);
  },
  'a tick made during the run is not overwritten': async (w) => {
    const { hub, upstream } = await setUp(w);
    await hub.night();
    upstream.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
    hub.before = ({ id }) =>
      void (
        id === 'issues/get' && Object.assign(stalePull(hub), { body: stalePull(hub).body.replace('- [ ]', '- [x]') })
      );
    await expect(hub.night()).rejects.toThrow(/ticked/);
    await hub.night();
    expect(hub.read(STALE, 'differs')).toContain(`commit: ${upstream.cite('', 1).commit}`);
  },
  'a closed dashboard reopens only for something new': async (w) => {
    const { hub, upstream } = await setUp(w);
    await hub.night();
    close(hub.dashboard());
    close(stalePull(hub));
    await hub.night();
    expect(hub.dashboard().state).toBe('closed');
    upstream.commit({ 'gate.py': swap(CHANGED, '30', '60') });
    await hub.night();
    expect(hub.dashboard().state).toBe('open');
  },
  'gone code and lost quotes get the slots before whole files': async (w) => {
    w.configure('maxOpen: 2\n');
    const upstream = w.upstream([
      { 'gate.py': GATE, 'old.txt': 'Old\n' },
      { 'gate.py': CHANGED, 'old.txt': null },
    ]);
    w.note('a-whole', [upstream.cite('gate.py')]);
    w.note('b-range', [upstream.cite('gate.py:12-17')]);
    w.note('c-quote', [upstream.cite('gate.py:12-17')], { body: 'It answers `"decline"`. It logs.' });
    w.note('d-gone', [upstream.cite('old.txt')]);
    const hub = await onGitHub(w);
    await hub.night();
    expect(hub.branches()).toEqual(['reverify/stale/c-quote', 'reverify/stale/d-gone']);
    expect(hub.pulls()[0].body).toContain('> It answers `"decline"`.\n');
  },
  'changes nearby are shown in full, and a note whose diffs do not fit waits': async (w) => {
    const guard = Array.from(
      { length: 700 },
      (_, i) => `        request.check_${i}("a line that is long enough")\n`,
    ).join('');
    const upstream = w.upstream([
      { 'gate.py': GATE },
      { 'gate.py': swap(GATE, '        # Browser', `${guard}        # Browser`) },
    ]);
    for (const id of ['first', 'second']) w.note(id, [upstream.cite('gate.py:14-16')]);
    w.note('a-plain', [upstream.cite('gate.py:3')]);
    const hub = await onGitHub(w);
    await hub.night();
    expect(hub.pulls()[0].body).toMatch(/first\.md[\s\S]*check_0\([\s\S]*check_699\([\s\S]*a-plain\.md/);
    expect(hub.read(VERIFIED, 'second')).toBe(w.read('second'));
  },
  'ids that git would refuse, or that two notes share, get branches of their own': async (w) => {
    const text = w.note('one', [w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]).cite('gate.py:12-17')]);
    w.write('two', text);
    w.write('three', swap(text, 'id: one', 'id: ../../main fixes#1 @someone'));
    const hub = await onGitHub(w);
    await hub.night();
    expect(new Set(hub.branches().filter((name) => /^reverify\/stale\/[\w-]+$/.test(name))).size).toBe(3);
    expect(git(hub.dir, 'log', '--all', '--format=%B') + hub.pulls().map(({ title }) => title)).not.toMatch(
      /#1|@someone/,
    );
  },
  'private code is fetched with the token, and is linked unless the notes are private too': async (w) => {
    const upstream = w.upstream([{ 'gate.py': GATE }], { name: 'acme/secret' });
    upstream.commit({ 'gate.py': CHANGED }, { message: 'A secret subject' });
    w.refuse = (path, { headers }) => (path.includes('secret') && !headers.authorization ? 401 : undefined);
    w.note('differs', [{ ...upstream.cite('gate.py:12-17'), url: `${w.server.url}/acme/secret` }]);
    const hub = await onGitHub(w);
    expect((await hub.night()).report.notes[0].sources[0].verdict).toBe('broken');
    w.configure('private: [acme/secret]\n');
    const { report } = await hub.night();
    expect(report.notes[0].outcome).toBe('stale');
    expect(stalePull(hub).body).toContain('gate.py#L15-L20');
    expect(stalePull(hub).body + JSON.stringify(report)).not.toMatch(/"open|secret subject/);
    hub.isPrivate = true;
    expect((await hub.night()).report.notes[0].sources[0].targets[0].diff).toContain('"open"');
  },
  'links are only listed, and notes in a subfolder are edited there': async (w) => {
    const upstream = w.upstream([{ 'gate.py': GATE }, { 'gate.py': HEADER + swap(GATE, '30', '60') }]);
    w.configure('links: [guide.md]\n');
    w.note('holds', [upstream.cite('gate.py:3')]);
    write(join(w.dir, 'guide.md'), `${upstream.url}/blob/${upstream.commits[0].sha}/gate.py#L23-L28\n`);
    for (const name of ['guide.md', 'reverify.yml', 'research'])
      cpSync(join(w.dir, name), join(w.dir, 'site', name), { recursive: true });
    const hub = await onGitHub(w);
    await hub.night([], join(w.dir, 'site'));
    expect([hub.branches(), git(hub.dir, 'diff', '--name-only', 'main', VERIFIED)]).toEqual([
      [VERIFIED],
      'site/research/holds.md',
    ]);
    expect(hub.dashboard().body).toMatch(/guide\.md.*gate\.py:23-28/);
  },
  'the token is in no argument of git, in no output and nowhere in the state': async (w) => {
    const upstream = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
    w.configure('private: [acme/widget]\n');
    w.note('differs', [{ ...upstream.cite('gate.py:12-17'), url: `${w.server.url}/acme/widget` }]);
    const hub = await onGitHub(w);
    const log = join(w.root, 'arguments');
    write(join(w.root, 'bin/git'), `#!/bin/sh\necho "$@" >> '${log}'\nPATH='${process.env.PATH}' exec git "$@"\n`);
    chmodSync(join(w.root, 'bin/git'), 0o755);
    const { code, stdout, stderr } = await reverify(w.dir, ['run'], {
      ...hub.env,
      PATH: `${join(w.root, 'bin')}:${process.env.PATH}`,
    });
    const state = globSync('.reverify/**', { cwd: w.dir, dot: true, absolute: true });
    const everything = [stdout, stderr, ...[log, ...state].map((file) => readFileSync(file, 'latin1'))].join('\n');
    expect([code, everything]).toEqual([0, expect.stringContaining('push --progress')]);
    for (const secret of [TOKEN, btoa(`x-access-token:${TOKEN}`)]) expect(everything.includes(secret)).toBe(false);
  },
  'without a token it says what to set': async (w) => {
    const { hub } = await setUp(w);
    expect(await reverify(w.dir, ['run'], { ...hub.env, GITHUB_TOKEN: '' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('GITHUB_TOKEN'),
    });
  },
});
