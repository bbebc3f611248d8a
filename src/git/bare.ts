import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Batch, type Found } from './batch.ts';
import { type GitOptions, runGit } from './run.ts';

export interface Entry {
  kind: 'file' | 'folder' | 'submodule';
  id: string;
  mode: string;
}

export function entryOf(mode: string, id: string): Entry {
  return { kind: /^0?40000$/.test(mode) ? 'folder' : mode === '160000' ? 'submodule' : 'file', id, mode };
}

const CONFIG =
  '[core]\nrepositoryformatversion = 0\nbare = true\nhooksPath = /dev/null\nfsync = none\n[gc]\nauto = 0\n';

/** A repository of our own, on which the user's git config, hooks and replace refs have no say. */
export class BareRepository {
  private batch?: Batch;

  constructor(
    readonly dir: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** What `git init` would do, without its process. The config is ours again whatever it had become. */
  create(): this {
    for (const folder of ['objects', 'refs']) mkdirSync(join(this.dir, folder), { recursive: true });
    writeFileSync(join(this.dir, 'HEAD'), 'ref: refs/heads/none\n');
    writeFileSync(join(this.dir, 'config'), CONFIG);
    return this;
  }

  git(args: string[], options: GitOptions = {}): Promise<string> {
    const env = {
      GIT_DIR: this.dir,
      HOME: this.dir, // hides ~/.gitconfig, and the passwords in ~/.netrc
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_LITERAL_PATHSPECS: '1',
      ...options.env,
    };
    const signals = [this.signal, options.signal].filter((signal) => signal !== undefined);
    return runGit(this.dir, args, { ...options, env, signal: AbortSignal.any(signals) });
  }

  /** Starts the process that reads objects, if it is not running. */
  open(): Batch {
    this.batch ??= new Batch((onStreams) => this.git(['cat-file', '--batch'], { onStreams }));
    return this.batch;
  }

  /** The objects that are here, by id. */
  async find(ids: string[], mostBytes: number): Promise<Map<string, Found>> {
    const answers = ids.length ? await this.open().ask(ids, mostBytes) : [];
    return new Map(ids.flatMap((id, i) => (answers[i] ? [[id, answers[i]]] : [])));
  }

  /** The content of each object, by id or as `commit:path`; nothing for one that is not here. */
  async objects(names: string[]): Promise<(Buffer | undefined)[]> {
    const found = await this.find(names, Number.POSITIVE_INFINITY);
    return names.map((name) => found.get(name)?.content);
  }

  async close(): Promise<void> {
    await this.batch?.close();
    this.batch = undefined;
  }
}
