import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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

  git(args: string[], options: GitOptions = {}): Promise<Buffer> {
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

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.git(args, options)).toString();
  }

  /** The size of each object that is here. */
  async sizes(ids: string[]): Promise<Map<string, number>> {
    if (!ids.length) return new Map();
    const listed = await this.text(['cat-file', '--batch-check', '--buffer'], { input: `${ids.join('\n')}\n` });
    return new Map(Array.from(listed.matchAll(/^(\w+) \w+ (\d+)$/gm), ([, id = '', size]) => [id, Number(size)]));
  }

  /** The content of each object, by id or as `commit:path`; nothing for one that is not here. */
  async objects(names: string[]): Promise<(Buffer | undefined)[]> {
    if (!names.length) return [];
    const output = await this.git(['cat-file', '--batch', '--buffer'], { input: `${names.join('\n')}\n` });
    let at = 0;
    return names.map(() => {
      const end = output.indexOf('\n', at);
      const size = /^\w+ \w+ (\d+)$/.exec(output.toString('latin1', at, end))?.[1];
      at = end + 1 + (size ? Number(size) + 1 : 0);
      if (end < 0 || at > output.length) throw new Error('git cut its output short');
      return size ? output.subarray(end + 1, at - 1) : undefined;
    });
  }
}
