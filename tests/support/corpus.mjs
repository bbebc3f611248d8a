// Real source files that are on any machine with the project's tools: its own, and those that ship with toolchains.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { PROJECT } from './harness.mjs';

const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

/** Up to `count` files of a moderate size, spread over all that match. */
function spread(cwd, glob, count) {
  const texts = globSync(glob, { cwd })
    .sort()
    .map((file) => readFileSync(join(cwd, file), 'utf8'))
    .filter(({ length }) => length > 1500 && length < 25_000);
  return texts.filter((_, i) => i % Math.ceil(texts.length / count) === 0);
}

export const corpus = {
  ts: (count) => spread(PROJECT, 'src/**/*.ts', count),
  js: (count) => spread(PROJECT, 'node_modules/{commander,picomatch,gray-matter,proper-lockfile}/lib/*.js', count),
  py: (count) =>
    spread(
      output('python3', '-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))'),
      '{json,http,email,asyncio}/*.py',
      count,
    ),
  go: (count) => spread(output('go', 'env', 'GOROOT'), 'src/{net/url,strings,bufio,path,sort}/*.go', count),
  rs: () => [readFileSync(join(import.meta.dirname, 'pool.rs'), 'utf8')],
};

export const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 500) };
export const pick = (list, number) => list[number % list.length];

/** Random ranges in these documents. */
export const citationsIn = (documents) =>
  fc.tuple(fc.nat(), fc.nat(), fc.nat(14)).map(([which, where, length]) => {
    const document = pick(documents, which);
    const first = 1 + (where % document.lines.length);
    return { document, first, last: Math.min(document.lines.length, first + length) };
  });
