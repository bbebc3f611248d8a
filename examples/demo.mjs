// `npm start`: checks the notes beside this file against repositories that it builds, offline, in a temporary folder.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildUpstream } from './upstream.mjs';

const cwd = mkdtempSync(join(tmpdir(), 'reverify-demo-'));
// The demo's notes are on no forge, whatever this shell says.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GITHUB_')));

function show(expectedCode, ...args) {
  console.log(`\n$ reverify ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, '../dist/cli.js'), ...args], {
    cwd,
    env,
    stdio: 'inherit',
  });
  if (status !== expectedCode) process.exitCode = 1;
}

try {
  buildUpstream(join(cwd, 'upstream'));
  cpSync(join(import.meta.dirname, 'notes'), join(cwd, 'notes'), { recursive: true });
  writeFileSync(
    join(cwd, 'reverify.yml'),
    'notes: ["notes/*.md"]\nmirrors:\n  https://github.com/: upstream\nrefreshAfterDays: 0\n',
  );
  show(1, 'check', 'notes');
  show(0, 'run', '--dry-run');
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
