import { once } from '../collections.ts';
import type { BareRepository } from '../git/bare.ts';
import { GitFailure, type GitOptions } from '../git/run.ts';
import { failureKind, type Link, overLink, partialFetch, withRetries } from '../git/transport.ts';
import { Access, Broken } from './access.ts';

/** The host could not answer this time, so the verdict is `unreachable`. */
export class Unreachable extends Error {}

export interface Refs {
  branches: Map<string, string>;
  /** Each to the commit that it stands for. */
  tags: Map<string, string>;
}

/** A host that has answered, in a form that can go to another thread. */
export type RemoteData = Pick<Remote, 'repository' | 'link'> & Pick<Access, 'settings' | 'cwd' | 'env'>;

const MOST_REDIRECTS = 3;

/** One cited repository's host. */
export class Remote {
  private answered = false;

  constructor(
    readonly repository: string,
    readonly access: Access,
    public link: Link,
    readonly signal?: AbortSignal,
  ) {}

  static from({ repository, link, settings, cwd, env }: RemoteData, signal?: AbortSignal): Remote {
    const remote = new Remote(repository, new Access(settings, cwd, env), link, signal);
    remote.answered = true;
    return remote;
  }

  get data(): RemoteData {
    const { settings, cwd, env } = this.access;
    return { repository: this.repository, link: this.link, settings, cwd, env: { ...env } };
  }

  /** Git is never left to follow a redirect, and names its target only in a trace. */
  private async redirectTarget(store: BareRepository): Promise<string> {
    const env = { GIT_TRACE_CURL: '1', GIT_TRACE_CURL_NO_DATA: '1' };
    const trace = await overLink(store, this.link, ['ls-remote', '--tags', 'origin'], { env }).catch(
      (error: unknown) => (error instanceof GitFailure ? error.stderr : ''),
    );
    const location = /<= Recv header: location: *(\S+)/i.exec(trace)?.[1];
    if (!location || !URL.canParse(location, this.link.url))
      throw new Unreachable('the host redirects, but did not say where to');
    return location;
  }

  private async run(store: BareRepository, args: string[], options: GitOptions = {}): Promise<string> {
    for (let redirects = 0; ; redirects++) {
      try {
        const output = await withRetries(() => overLink(store, this.link, args, options), this.signal);
        this.answered = true;
        return output;
      } catch (error) {
        const kind = failureKind(error);
        // Once the repository has answered, a refusal is the host's fault and not the citation's.
        if (kind === 'redirect' && !this.answered && redirects < MOST_REDIRECTS) {
          this.link = await this.access.follow(this.link, await this.redirectTarget(store));
        } else if (kind === 'no-repository' && !this.answered) {
          throw new Broken(`${this.repository} does not exist, is empty, or is private and not listed in "private"`);
        } else if (error instanceof GitFailure && ['redirect', 'no-repository', 'outage'].includes(kind)) {
          throw new Unreachable(
            `could not fetch ${this.repository}: ${error.message.replace(/^unable to access '.*?': /, '')}`,
          );
        } else throw error;
      }
    }
  }

  /** Only the kinds asked for: all refs would include every pull request. */
  async refs(store: BareRepository, kinds: ('heads' | 'tags')[]): Promise<Refs> {
    const listed = kinds.length
      ? await this.run(store, ['ls-remote', ...kinds.map((kind) => `--${kind}`), 'origin'])
      : '';
    const refs: Refs = { branches: new Map(), tags: new Map() };
    for (const [, commit = '', kind, name = ''] of listed.matchAll(/^(\w+)\trefs\/(heads|tags)\/(.*?)(?:\^\{\})?$/gm)) {
      (kind === 'heads' ? refs.branches : refs.tags).set(name, commit);
    }
    return refs;
  }

  async fetch(
    store: BareRepository,
    wants: string[],
    args: string[] = [],
    how?: Parameters<typeof partialFetch>[2],
  ): Promise<void> {
    await this.run(store, ...partialFetch(wants, args, how));
  }

  /** Fetches all that is new, unless that is over `most` objects. Says whether it did. */
  async catchUp(store: BareRepository, wants: string[], most: number, onNews: () => void): Promise<boolean> {
    let requests = 0;
    const announce = once(onNews);
    const tooMany = new AbortController();
    const [args, options] = partialFetch(wants, []);
    const onStderr = (text: string) => {
      // The first request lists the refs, and only one that moved takes a second.
      requests += text.split('POST git-upload-pack').length - 1;
      if (requests > 1) announce();
      const counts = text.matchAll(/Enumerating objects: (\d+)|Receiving objects: +\d+% \(\d+\/(\d+)/g);
      if ([...counts].some(([, sent, received]) => Number(sent ?? received) > most)) tooMany.abort();
    };
    try {
      await this.run(store, args, { ...options, onStderr, signal: tooMany.signal });
      return true;
    } catch (error) {
      if (tooMany.signal.aborted) return false;
      throw error;
    }
  }
}
