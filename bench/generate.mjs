// Made-up repositories, written straight into git.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { random } from '../tests/support/harness.mjs';
import { allowPartialClone, git } from '../tests/support/upstream.mjs';

const WORDS =
  'session request pool token header client server retry buffer stream cursor ledger route socket frame'.split(' ');
export const FUNCTION_LINES = 8;

/** The functions of a Python file, each of `FUNCTION_LINES` lines. */
export function functions(next, count) {
  const word = () => `${WORDS[Math.floor(next() * WORDS.length)]}_${Math.floor(next() * 36 ** 4).toString(36)}`;
  return Array.from({ length: count }, () => {
    const [name, a, b] = [word(), word(), word()];
    return `def ${name}(${a}):\n    ${b} = ${word()}(${a}, limit=10)\n    if ${b} is None:\n        raise ValueError("${word()}")\n    ${a}.${word()}(${b})\n    return ${word()}(${b})\n\n\n`;
  });
}

/** Adds commits to `main` of a bare repository: each is its age in days, and files (null deletes one). */
export function addCommits(dir, commits) {
  const isNew = mkdirSync(dir, { recursive: true });
  if (isNew) git(dir, 'init', '-q', '--bare', '-b', 'main');
  if (isNew) allowPartialClone(dir);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const input = commits.map(([age, files], i) => {
    const changes = Object.entries(files).map(([file, text]) =>
      text === null ? `D ${file}\n` : `M 100644 inline ${file}\n${data(text)}`,
    );
    const time = Math.floor(Date.now() / 1000 - age * 86_400);
    return `commit refs/heads/main\ncommitter A <a@example.com> ${time} +0000\n${data('Work')}${i || isNew ? '' : 'from refs/heads/main^0\n'}${changes.join('')}`;
  });
  execFileSync('git', ['-C', dir, 'fast-import', '--quiet'], { input: input.join('') });
  return git(dir, 'rev-parse', 'main');
}

/** A project of `count` files, and a function that makes a day's edits to some of them. */
export function project(seed, count, functionsInFile = 20) {
  const next = random(seed);
  const files = Array.from({ length: count }, () => functions(next, functionsInFile));
  const entry = (i) => [`pkg${i % 10}/module${i}.py`, files[i].join('')];
  const edit = () => {
    const [i, at] = [Math.floor(next() * count), Math.floor(next() * functionsInFile)];
    if (next() < 0.5) files[i].splice(at, 0, ...functions(next, 1));
    else files[i][at] = files[i][at].replace(/limit=\d+/, `limit=${Math.floor(next() * 99)}`);
    return entry(i);
  };
  return {
    all: Object.fromEntries(files.map((_, i) => entry(i))),
    edits: (many) => Object.fromEntries(Array.from({ length: many }, edit)),
  };
}

/** Repositories with a year of history, by `owner/name`. */
export function generateRepositories(root, count) {
  const made = Array.from({ length: count }, (_, i) => {
    const { all, edits } = project(i + 1, 400, 40);
    const dir = join(root, `r${i}.git`);
    addCommits(dir, [[366, all], ...Array.from({ length: 1460 }, (_, n) => [365 - n / 4, edits(2)])]);
    git(dir, 'repack', '-adfq');
    return [`acme/r${i}`, dir];
  });
  return Object.fromEntries(made);
}
