// Serves git repositories over smart HTTP on loopback, the way a forge does, and counts the traffic.
// Each reply waits `latencyMs`, and all replies share one link of `mbit` Mbit/s.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const git = (dir, ...args) =>
  execFileSync('git', ['-C', dir, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    stdio: ['ignore', 'pipe', 'pipe'],
  }).trimEnd();

/** Lets clients of `dir` filter and ask for any object, as github.com does. */
export function allowPartialClone(dir) {
  git(dir, 'config', 'uploadpack.allowFilter', 'true');
  git(dir, 'config', 'uploadpack.allowAnySHA1InWant', 'true');
}

/** Publishes `source` (a git directory, only read) as `<root>/<name>.git`, with `main` at `head`. */
export function publish(root, name, source, head = 'HEAD') {
  const dir = join(root, `${name.toLowerCase()}.git`);
  mkdirSync(dir, { recursive: true });
  git(dir, 'init', '-q', '--bare', '-b', 'main');
  writeFileSync(
    join(dir, 'objects/info/alternates'),
    `${resolve(source, git(source, 'rev-parse', '--git-path', 'objects'))}\n`,
  );
  git(dir, 'update-ref', 'refs/heads/main', git(source, 'rev-parse', `${head}^{commit}`));
  allowPartialClone(dir);
  return dir;
}

/** `refuse(path)` may return an HTTP status, or one with headers, to answer with in place of the repository. */
export async function serve(root, { latencyMs = 0, mbit = Infinity, refuse = () => undefined } = {}) {
  const traffic = { requests: 0, bytes: 0, authorizations: [] };
  let linkFreeAt = 0;
  const server = createServer(async (request, response) => {
    traffic.requests++;
    if (request.headers.authorization) traffic.authorizations.push(request.headers.authorization);
    await sleep(latencyMs);
    const url = new URL(request.url, 'http://localhost');
    const status = await refuse(url.pathname, request);
    if (status) return void response.writeHead(...[status].flat()).end();
    // A client that was killed meanwhile sends no end, and its backend would keep this process alive.
    if (response.destroyed) return;
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: decodeURIComponent(url.pathname)
          .toLowerCase()
          .replace(/\.git(?=\/(info\/refs|git-\w+-pack)$)/, ''), // as a forge: any case, .git or not
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'] ?? '',
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
        GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      },
    });
    request.pipe(backend.stdin).on('error', () => {});
    response.on('close', () => backend.kill());
    let header = Buffer.alloc(0);
    for await (let chunk of backend.stdout) {
      if (!response.headersSent) {
        header = Buffer.concat([header, chunk]);
        const end = header.indexOf('\r\n\r\n');
        if (end < 0) continue;
        const { Status = '200', ...fields } = Object.fromEntries(
          header
            .subarray(0, end)
            .toString()
            .split('\r\n')
            .map((line) => line.split(/: (.*)/, 2)),
        );
        response.writeHead(Number.parseInt(Status, 10), fields);
        chunk = header.subarray(end + 4);
      }
      traffic.bytes += chunk.length;
      linkFreeAt = Math.max(linkFreeAt, performance.now()) + (chunk.length * 8) / (mbit * 1000);
      if (linkFreeAt - performance.now() > 5) await sleep(linkFreeAt - performance.now());
      response.write(chunk);
    }
    response.end();
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, traffic, close };
}
