// The cache on disk. All of it is in one folder of our own inside `state`, and nothing else there is ever touched.

import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pRetry, { type Options } from 'p-retry';
import { lock } from 'proper-lockfile';
import { writeAtomically } from '../atomic.ts';
import { unique } from '../collections.ts';
import { digest } from '../digest.ts';
import { messageOf, UsageError } from '../errors.ts';
import { escapesByLink, nearestExisting } from '../paths.ts';

const STORE_NAME = /^[0-9a-f]{20}\.git$/;
/** How long a killed run's lock holds up the next. */
const STALE_LOCK_MS = 10_000;

/** Nothing for a record that is missing or damaged. */
export function readRecord<T>(file: string): T | undefined {
  try {
    const [checksum, json = ''] = readFileSync(file, 'utf8').split('\n');
    return checksum === digest(json) ? JSON.parse(json) : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecord(file: string, value: unknown): void {
  const json = JSON.stringify(value);
  removeUnless(file, 'isFile');
  writeAtomically(file, `${digest(json)}\n${json}`, { fsync: false });
}

/** Clears our name of a link or of a thing of the wrong kind. */
function removeUnless(path: string, kind: 'isFile' | 'isDirectory'): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.[kind]() === false) rmSync(path, { recursive: true, force: true });
}

function holdsLink(dir: string): boolean {
  return readdirSync(dir, { withFileTypes: true }).some(
    (entry) => entry.isSymbolicLink() || (entry.isDirectory() && holdsLink(join(dir, entry.name))),
  );
}

export class State {
  private readonly dir: string;

  constructor(cwd: string, state: string) {
    this.dir = resolve(cwd, state, 'reverify-cache');
    if (escapesByLink(cwd, nearestExisting(resolve(cwd, state)))) {
      throw new UsageError(
        `the state folder ${state} is a symbolic link out of this folder; give its real path with --state`,
      );
    }
  }

  /** Where a file of ours is. Call `prepare` before writing it. */
  location(name: string): string {
    return join(this.dir, name);
  }

  prepare(): this {
    try {
      removeUnless(this.dir, 'isDirectory');
      mkdirSync(this.dir, { recursive: true });
      const ignore = join(this.dir, '.gitignore');
      removeUnless(ignore, 'isFile');
      if (!existsSync(ignore) || readFileSync(ignore, 'utf8') !== '*\n')
        writeAtomically(ignore, '*\n', { fsync: false });
    } catch (error) {
      throw new UsageError(`cannot keep state in ${this.dir}: ${messageOf(error)}`);
    }
    return this;
  }

  private async locked<T>(name: string, patience: Options, work: (dir: string) => Promise<T>): Promise<T> {
    const dir = this.prepare().location(name);
    removeUnless(`${dir}.lock`, 'isDirectory');
    // A lock that was taken from us costs time at worst: git refuses a clash, and the store is fetched again.
    const take = () => lock(dir, { realpath: false, stale: STALE_LOCK_MS, update: 1000, onCompromised() {} });
    const release = await pRetry(take, {
      ...patience,
      shouldRetry: ({ error }) => 'code' in error && error.code === 'ELOCKED',
    });
    try {
      return await work(dir);
    } finally {
      await release().catch(() => {});
    }
  }

  /** Runs `work` alone in the folder of a repository's store. */
  withStore<T>(repository: string, signal: AbortSignal | undefined, work: (dir: string) => Promise<T>): Promise<T> {
    return this.locked(storeName(repository), { retries: 4000, minTimeout: 25, maxTimeout: 500, signal }, (dir) => {
      removeUnless(dir, 'isDirectory');
      // Git would write through a link, and we never make one.
      if (existsSync(dir) && holdsLink(dir)) rmSync(dir, { recursive: true });
      return work(dir);
    });
  }

  /** Drops the stores of all other repositories, except those that another run is using. */
  async keepOnly(repositories: string[]): Promise<void> {
    const kept = new Set(unique(repositories).map(storeName));
    const unused = (existsSync(this.dir) ? readdirSync(this.dir) : []).filter(
      (name) => STORE_NAME.test(name) && !kept.has(name),
    );
    await Promise.allSettled(
      unused.map((name) => this.locked(name, { retries: 0 }, async (dir) => rmSync(dir, { recursive: true }))),
    );
  }
}

function storeName(repository: string): string {
  return `${digest(repository.toLowerCase())}.git`;
}
