// Two small made-up repositories for the demo. Their dates are fixed, so their hashes are those that the notes cite.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const CALLBACKS = `import logging

CONSENT_TIMEOUT = 120


async def on_elicitation(request, console):
    """Asks the user on behalf of a server."""
    if request.mode == "url":
        logging.info("cannot open %s from a terminal", request.url)
        return Answer(action="decline")
    agreed = await console.confirm(request.message, timeout=CONSENT_TIMEOUT)
    return Answer(action="accept" if agreed else "decline", content={})
`;
const TRANSPORT = `HANDSHAKE_VERSION = "2025-11-25"


def headers_for(config):
    headers = dict(config.headers)
    if "protocol-version" not in {name.lower() for name in headers}:
        headers["Protocol-Version"] = HANDSHAKE_VERSION
    return headers
`;
const SESSION = `def capabilities(callbacks):
    if callbacks.elicitation is None:
        return {}
    return {"elicitation": {"form": {}, "url": {}}}
`;

const OPENS_BROWSER = CALLBACKS.replace('import logging', 'import logging\nimport webbrowser').replace(
  /logging\.info\(.*\n.*/,
  'webbrowser.open(request.url)\n        return Answer(action="accept")',
);

/** Each commit is a day, a subject, its files and perhaps a tag. */
const HISTORIES = {
  'courier-agent': [
    ['2026-11-02', 'Add the client', { 'client/callbacks.py': CALLBACKS, 'client/transport.py': TRANSPORT }],
    [
      '2026-11-20',
      'Document the transport',
      { 'client/transport.py': `"""Talks to servers over HTTP."""\n\n${TRANSPORT}` },
    ],
    ['2026-12-01', 'Open URL requests in a browser', { 'client/callbacks.py': OPENS_BROWSER }],
  ],
  'wire-sdk': [
    ['2026-10-15', 'Release 2.3.0', { 'sdk/session.py': SESSION }, 'v2.3.0'],
    [
      '2026-12-05',
      'Let callers choose the modes',
      { 'sdk/session.py': SESSION.replace('{"form": {}, "url": {}}', 'callbacks.modes') },
    ],
  ],
};

export function buildUpstream(root) {
  for (const [name, commits] of Object.entries(HISTORIES)) {
    const cwd = join(root, 'example', name);
    mkdirSync(cwd, { recursive: true });
    for (const [day, subject, files, tag] of commits) {
      const date = `${day}T12:00:00Z`;
      const env = {
        PATH: process.env.PATH,
        HOME: root,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_AUTHOR_DATE: date,
        GIT_COMMITTER_DATE: date,
      };
      const git = (...args) =>
        execFileSync('git', ['-c', 'user.name=Example', '-c', 'user.email=example@example.com', ...args], {
          cwd,
          env,
          stdio: 'pipe',
        });
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, file)), { recursive: true });
        writeFileSync(join(cwd, file), text);
      }
      git('init', '--object-format=sha1');
      git('add', '.');
      git('commit', '-m', subject);
      if (tag) git('tag', tag);
    }
  }
}
