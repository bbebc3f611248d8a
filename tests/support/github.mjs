// A small stand-in for GitHub on loopback, with the refusals that Gitea lacks. The notes' git is real.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { currentContext } from '../../src/jobs/context.ts';
import { run } from '../../src/jobs/run.ts';
import { atEnd } from './harness.mjs';
import { completed, faultIn, operationOf } from './openapi.mjs';
import { allowPartialClone, git } from './upstream.mjs';

export const TOKEN = 'ghs_standInToken';
const BOT = { login: 'github-actions[bot]' };

function handlers(hub) {
  const now = () => new Date().toISOString();
  const find = (number) => hub.items.find((item) => item.number === Number(number));
  const inState =
    (state = 'open') =>
    (item) =>
      state === 'all' || item.state === state;
  const update = (item, change) =>
    Object.assign(
      item,
      change,
      { updated_at: now() },
      change.state && { closed_at: change.state === 'closed' ? now() : null },
    );
  const add = (fields) => hub.add({ user: BOT, ...fields });
  return {
    'repos/get': () => ({ default_branch: 'main', private: hub.isPrivate }),
    'pulls/list': ({ query }) =>
      hub
        .pulls(query.state)
        .sort((a, b) => (query.sort === 'updated' ? b.updated_at.localeCompare(a.updated_at) : b.number - a.number)),
    'pulls/create': ({ body: { head, base, ...text } }) => {
      if (!hub.mayOpenPulls)
        return { refused: 403, message: 'GitHub Actions is not permitted to create or approve pull requests.' };
      if (hub.pulls().some((pull) => pull.head.ref === head && pull.head.repo.id === 1))
        return { refused: 422, message: 'A pull request already exists' };
      if (!git(hub.dir, 'rev-list', `${base}..${head}`))
        return { refused: 422, message: 'No commits between the branches' };
      return add({ ...text, head: { ref: head, sha: git(hub.dir, 'rev-parse', head), repo: { id: 1 } } });
    },
    'pulls/update': ({ pull_number, body }) => update(find(pull_number), body),
    'issues/list-for-repo': ({ query }) =>
      hub.items.filter(inState(query.state)).filter(({ labels }) => labels.some(({ name }) => name === query.labels)),
    'issues/get': ({ issue_number }) => find(issue_number),
    'issues/create': ({ body }) => add({ ...body, labels: body.labels.map((name) => ({ name })) }),
    'issues/update': ({ issue_number, body }) => update(find(issue_number), body),
    'issues/list-labels-for-repo': () => hub.labels,
    'issues/create-label': ({ body }) => hub.labels[hub.labels.push(body) - 1],
    'issues/list-comments': ({ issue_number }) => hub.comments.filter(({ number }) => number === Number(issue_number)),
    'issues/create-comment': ({ issue_number, body }) =>
      hub.comments[
        hub.comments.push({ ...body, id: hub.comments.length + 1, number: Number(issue_number), user: BOT }) - 1
      ],
    'issues/update-comment': ({ comment_id, body }) => Object.assign(hub.comments[comment_id - 1], body),
  };
}

async function answer(hub, request, url) {
  const operation = operationOf(request.method, url.pathname);
  // This is also the answer to GET /user.
  if (!operation) return [403, {}, { message: 'Resource not accessible by integration' }];
  if (request.headers.authorization !== `token ${TOKEN}`) return [401, {}, { message: 'Bad credentials' }];
  const [query, body] = [
    Object.fromEntries(url.searchParams),
    request.method === 'GET' ? undefined : await json(request),
  ];
  hub.faults.push(faultIn(operation, 'query', query), faultIn(operation, 'request', body));
  const call = { id: operation.id, write: request.method !== 'GET' };
  hub.calls.push(call);
  const interference = await hub.before(call);
  if (interference) return interference;
  if (body?.body?.length > 65_536 || body?.title?.length > 256) return [422, {}, { message: 'Validation Failed' }];
  let result = handlers(hub)[operation.id]({ ...operation.parameters, query, body });
  if (result.refused) return [result.refused, {}, result];
  const headers = {};
  if (Array.isArray(result)) {
    const { page = 1, per_page: size = 30 } = query;
    url.searchParams.set('page', page + 1);
    if (result.length > page * size) headers.link = `<${url}>; rel="next"`;
    result = result.slice((page - 1) * size, page * size);
  }
  const reply = completed(operation.reply, result);
  hub.faults.push(faultIn(operation, 'reply', reply));
  return hub.after(call) ?? [operation.status, headers, reply];
}

/** Puts the world's notes on the stand-in. `before` and `after` may answer a call with [status, headers, body]. */
export async function onGitHub(world) {
  const dir = join(world.root, 'upstream/owner/notes.git');
  mkdirSync(dir, { recursive: true });
  git(dir, 'init', '-q', '--bare', '-b', 'main');
  git(dir, 'config', 'http.receivepack', 'true');
  allowPartialClone(dir);
  const asOwner = (...args) => git(world.dir, '-c', 'user.name=Owner', '-c', 'user.email=owner@example.com', ...args);
  asOwner('init', '-q', '-b', 'main');

  const hub = {
    dir,
    items: [],
    labels: [],
    comments: [],
    calls: [],
    faults: [],
    mayOpenPulls: true,
    isPrivate: false,
    asOwner,
    before() {},
    after() {},
    add(fields) {
      const item = {
        number: hub.items.length + 1,
        state: 'open',
        labels: [],
        closed_at: null,
        merged_at: null,
        updated_at: new Date().toISOString(),
        base: { repo: { id: 1 } },
        ...fields,
      };
      hub.items.push({ ...item, pull_request: item.head && {} });
      return hub.items.at(-1);
    },
    pulls: (state = 'open') => hub.items.filter((item) => item.head && item.state === state),
    branches: () =>
      hub
        .pulls()
        .map(({ head }) => head.ref)
        .sort(),
    dashboard: () => hub.items.find(({ labels }) => labels.some(({ name }) => name === 'reverify-dashboard')),
    read: (branch, id) => `${git(dir, 'show', `${branch}:research/${id}.md`)}\n`,
    push() {
      asOwner('add', '-A');
      asOwner('commit', '-q', '-m', 'Edit notes');
      asOwner('push', '-q', dir, 'HEAD:main');
    },
    /** One run. `calls` then holds its calls alone. */
    async night(names = [], cwd = world.dir) {
      hub.calls = [];
      const result = await run(names, currentContext({}, { cwd, env: hub.env }), { log() {}, hurried: true });
      assert.deepEqual(hub.faults.filter(Boolean), []);
      return result;
    },
  };
  const server = createServer(async (request, response) => {
    const [status, headers, body] = await answer(hub, request, new URL(request.url, `http://${request.headers.host}`));
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  atEnd(() => server.close().closeAllConnections());
  hub.env = {
    GITHUB_TOKEN: TOKEN,
    GITHUB_SERVER_URL: world.server.url,
    GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
    GITHUB_REPOSITORY: 'owner/notes',
  };
  hub.push();
  return hub;
}
