// The notes' repository as the bot sees it: a temporary copy of the base branch and of our own branches.
// The user's checkout, with its depth and its credentials, has no part in it.
import { posix } from 'node:path';
import { messageOf, UsageError } from '../errors.ts';
import { type BareRepository, type Entry, entryOf } from '../git/bare.ts';
import { GitFailure } from '../git/run.ts';
import { overLink, PROMISOR, withRetries } from '../git/transport.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { readNote } from '../notes/read.ts';
import type { NoteTree } from '../notes/select.ts';
import { portablePath } from '../paths.ts';
import { Blobs } from '../upstream/blobs.ts';
import type { Remote } from '../upstream/remote.ts';
import { readChanges, readEntries } from '../upstream/trees.ts';
import { blobId } from './branches.ts';
import { BRANCH_PREFIX, type Branch, type Push } from './model.ts';
import { commitMessage, readCommit } from './seal.ts';

const SYMBOLIC_LINK = '120000';

export class Clone implements NoteTree {
  private readonly blobs: Blobs;
  private readonly files = new Map<string, Entry>();
  private readonly heads = new Map<string, string>();
  private baseCommit = '';

  /** `prefix` is the current folder within the repository. */
  constructor(
    private readonly store: BareRepository,
    private readonly remote: Remote,
    private readonly here: { cwd: string; prefix: string; base: string },
  ) {
    this.blobs = new Blobs(store, remote);
  }

  private readonly fromRoot = (file: string) => posix.join(this.here.prefix, file);
  private readonly fromHere = (file: string) => posix.relative(`/${this.here.prefix}`, `/${file}`);

  async fetch(): Promise<void> {
    const ours = `+refs/heads/${BRANCH_PREFIX}*:refs/ours/${BRANCH_PREFIX}*`;
    // Two commits deep, to see what each of our branches changes.
    await this.remote.fetch(this.store, [`+refs/heads/${this.here.base}:refs/base`, ours], ['--depth=2']);
    const refs = await this.store.git(['for-each-ref', '--format=%(objectname) %(refname)']);
    for (const [, id = '', name] of refs.matchAll(/^(\w+) refs\/(?:base|ours\/(.*))$/gm)) {
      if (!name) this.baseCommit = id;
      else if (name !== this.here.base) this.heads.set(name, id);
    }
    const listing = await this.store.git(['ls-tree', '-r', '-z', this.baseCommit]);
    for (const [, mode = '', id = '', file = ''] of listing.matchAll(/(\d+) blob (\w+)\t([^\0]*)\0/g)) {
      if (mode !== SYMBOLIC_LINK && !/(^|\/)node_modules\//.test(file))
        this.files.set(this.fromHere(file), entryOf(mode, id));
    }
  }

  async list(globs?: string[]): Promise<string[]> {
    return [...this.files.keys()].filter((file) => globs || !file.startsWith('../'));
  }

  locate(name: string): ReturnType<NoteTree['locate']> {
    const path = portablePath(this.here.cwd, name);
    if (this.files.has(path)) return { path, folder: false };
    return !path || this.files.keys().some((file) => file.startsWith(`${path}/`)) ? { path, folder: true } : undefined;
  }

  async read(files: string[]): ReturnType<NoteTree['read']> {
    const ids = files.map((file) => this.files.get(file)?.id);
    await this.blobs.load(ids.filter((id) => id !== undefined));
    return ids.map(
      (id) => id && (this.blobs.get(id) ?? `the file is over the limit of ${megabytes(LIMITS.noteBytes)} for a note`),
    );
  }

  /** `noteOn` names the note to read from a branch that a person has pushed to. */
  async branches(noteOn: (branch: string) => string | undefined): Promise<Map<string, Branch>> {
    const objects = await this.store.objects([...this.heads.values()]);
    const all = [...this.heads].map(([name, head], i) => ({ name, head, ...readCommit(String(objects[i])) }));
    const claimed = all.filter(({ parent }) => parent);
    const changeLists = await readChanges(
      this.store,
      claimed.map(({ parent = '', head }) => [parent, head]),
    );
    const lookup = await readEntries(
      this.store,
      all.map(({ name, head }) => [head, this.fromRoot(noteOn(name) ?? '')]),
    );
    const found = all.map((branch) => {
      const changes = (changeLists[claimed.indexOf(branch)] ?? []).filter(
        ({ before, after }) => (before ?? after)?.kind !== 'folder',
      );
      const sealed = changes.length > 0 && branch.seals(changes.map(({ file, after }) => [file, after?.id ?? '']));
      const file = sealed ? undefined : noteOn(branch.name);
      const entry = file ? lookup(branch.head, this.fromRoot(file)) : undefined;
      return {
        ...branch,
        sealed,
        changes: sealed ? changes : [],
        file,
        id: entry?.kind === 'file' ? entry.id : undefined,
      };
    });
    await this.blobs.load(
      found
        .flatMap(({ changes, id }) => [id, ...changes.map(({ after }) => after?.id)])
        .filter((id) => id !== undefined),
    );
    const content = (id = '') => this.blobs.get(id) ?? Buffer.alloc(0);
    const branches = new Map<string, Branch>();
    for (const { name, head, sealed, accepted, changes, file, id } of found) {
      const edits = new Map(
        changes.map(({ file: path, before, after }) => [
          this.fromHere(path),
          { from: before?.id ?? '', bytes: content(after?.id) },
        ]),
      );
      branches.set(name, {
        head,
        sealed,
        accepted,
        edits,
        note: file && id ? await readNote(file, content(id)) : undefined,
      });
    }
    return branches;
  }

  private importCommands({ branch, lease, commit }: Push): (string | Buffer)[] {
    if (!commit) return [];
    const parent = (commit.onTop && lease) || this.baseCommit;
    const data = (bytes: Buffer) => [`data ${bytes.length}\n`, bytes, '\n'];
    const quoted = (file: string) => `"${this.fromRoot(file).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
    const files = [...commit.files];
    const message = commitMessage(
      commit,
      parent,
      files.map(([file, bytes]) => [this.fromRoot(file), blobId(bytes)]),
    );
    return [
      `commit refs/new/${branch}\ncommitter reverify <reverify@noreply.invalid> now\n`,
      ...data(Buffer.from(message)),
      `from ${parent}\n`,
      ...files.flatMap(([file, bytes]) => [
        `M ${this.files.get(file)?.mode ?? '100644'} inline ${quoted(file)}\n`,
        ...data(bytes),
      ]),
    ];
  }

  /** One push for all branches, each with a lease: all of it happens, or none. */
  async push(pushes: Push[]): Promise<void> {
    if (pushes.some(({ branch }) => branch === this.here.base))
      throw new UsageError(`the bot never pushes to the base branch, ${this.here.base}`);
    const commands = pushes.flatMap((push) => this.importCommands(push)).map((piece) => Buffer.from(piece));
    if (commands.length) await this.store.git(['fast-import', '--date-format=now'], { input: Buffer.concat(commands) });
    const leases = pushes.map(({ branch, lease = '' }) => `--force-with-lease=refs/heads/${branch}:${lease}`);
    const specs = pushes.map(({ branch, commit }) => `${commit ? `refs/new/${branch}` : ''}:refs/heads/${branch}`);
    const args = ['push', '--progress', '--atomic', '--no-thin', ...leases, 'origin', ...specs];
    try {
      await withRetries(() => overLink(this.store, this.remote.link, args, { config: PROMISOR }), this.remote.signal);
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
      const raced = /stale info/.test(error.stderr);
      throw new UsageError(
        raced
          ? 'someone pushed to one of the branches during this run; the next run takes that in'
          : `cannot push (the token needs write access to contents): ${messageOf(error)}`,
      );
    }
  }
}
