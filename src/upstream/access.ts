// Which hosts may be contacted, through which mirror, and with whose token.

import { resolve } from 'node:path';
import { userNetworkConfig } from '../git/checkout.ts';
import { authorization, findOwnForge, type OwnForge } from '../git/origin.ts';
import type { GitConfig } from '../git/run.ts';
import type { Link } from '../git/transport.ts';
import { PUBLIC_FORGES, parseForgeUrl } from '../notes/url.ts';
import type { Settings } from '../settings/schema.ts';
import { isHttp } from '../words.ts';

/** The citation is at fault, so the verdict is `broken`. */
export class Broken extends Error {}

/** Whether `name`, a URL or `owner/name`, is the repository. */
export function namesRepository(name: string, repository: string): boolean {
  const wanted = parseForgeUrl(name)?.repository ?? `/${name.replace(/^\/|(\.git)?\/?$/g, '')}`;
  return repository.toLowerCase().endsWith(wanted.toLowerCase());
}

export class Access {
  private network?: Promise<GitConfig>;
  private own?: Promise<OwnForge | undefined>;

  constructor(
    readonly settings: Settings,
    readonly cwd: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  mirrorOf(repository: string): string | undefined {
    const url = `${repository}/`;
    const slashed = (prefix: string) => prefix.replace(/(\.git)?\/*$/, '/');
    const [prefix, mirror] =
      Object.entries(this.settings.mirrors)
        .filter(([from]) => url.toLowerCase().startsWith(slashed(from).toLowerCase()))
        .sort(([a], [b]) => b.length - a.length)[0] ?? [];
    if (prefix === undefined || !mirror) return undefined;
    const rest = url.slice(slashed(prefix).length, -1);
    return /^(https?|file):\/\//i.test(mirror)
      ? `${mirror.replace(/\/$/, '')}${rest && `/${rest}`}`
      : resolve(this.cwd, mirror, rest);
  }

  /** The notes' own forge, if the repository is on it. */
  async ownForgeOf(repository: string): Promise<OwnForge | undefined> {
    this.own ??= findOwnForge(this.cwd, this.env);
    const forge = await this.own;
    return forge && repository.toLowerCase().startsWith(`${forge.server.toLowerCase()}/`) ? forge : undefined;
  }

  isPrivate(repository: string): boolean {
    return this.settings.private.some((name) => namesRepository(name, repository));
  }

  private async allows(repository: string): Promise<boolean> {
    const origins = [...Object.keys(PUBLIC_FORGES), ...this.settings.hosts].map((host) =>
      isHttp(host) ? host : `https://${host}`,
    );
    const { origin } = new URL(repository);
    return (
      origins.some((allowed) => URL.canParse(allowed) && new URL(allowed).origin === origin) ||
      Boolean(await this.ownForgeOf(repository))
    );
  }

  /** Throws `Broken` for a host that may not be contacted. */
  async linkTo(repository: string): Promise<Link> {
    const mirror = this.mirrorOf(repository);
    if (!mirror && !(await this.allows(repository))) {
      throw new Broken(`${new URL(repository).origin} is not an allowed host; add it to "hosts" in the config`);
    }
    // GitLab answers the short form with a redirect.
    const url = mirror ?? repository.replace(/^https:\/\/gitlab\.com\/.*(?<!\.git)$/, '$&.git');
    const token = !mirror && this.isPrivate(repository) ? (await this.ownForgeOf(repository))?.token : undefined;
    this.network ??= userNetworkConfig(this.cwd);
    return {
      url,
      config: { ...(await this.network), ...authorization(url, token) },
      timeoutSeconds: this.settings.timeoutSeconds,
    };
  }

  /** Where a redirect may lead. The token stays bound to the URL that it was meant for. */
  async follow(link: Link, location: string): Promise<Link> {
    const url = new URL(location, link.url).href.replace(/\/info\/refs(\?.*)?$/, '');
    if (!isHttp(url)) throw new Broken('the repository redirects to something that is not an http(s) URL');
    if (new URL(url).origin === new URL(link.url).origin) return { ...link, url };
    return this.linkTo(url);
  }
}
