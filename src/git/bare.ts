import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../collections.ts';
import { Batch } from './batch.ts';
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
  private readonly batches = new Map<string, Batch>();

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

  private ask(mode: '--batch' | '--batch-check', names: string[]): ReturnType<Batch['ask']> {
    if (!names.length) return Promise.resolve([]);
    const open = () => new Batch((onStreams) => this.git(['cat-file', mode], { onStreams }), mode === '--batch');
    return remember(this.batches, mode, open).ask(names);
  }

  /** The size of each object that is here. */
  async sizes(ids: string[]): Promise<Map<string, number>> {
    const answers = await this.ask('--batch-check', ids);
    return new Map(ids.flatMap((id, i) => (answers[i] ? [[id, answers[i].size]] : [])));
  }

  /** The content of each object, by id or as `commit:path`; nothing for one that is not here. */
  async objects(names: string[]): Promise<(Buffer | undefined)[]> {
    return (await this.ask('--batch', names)).map((answer) => answer?.content);
  }

  /** Ends the processes that `sizes` and `objects` keep open. */
  async close(): Promise<void> {
    await Promise.all([...this.batches.values()].map((batch) => batch.close()));
    this.batches.clear();
  }
}
