// Questions to the user's own checkout and git config. Nothing here writes.
import { environment, type GitConfig, GitFailure, runGit } from './run.ts';

const USER = /^(HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/i;

/** Nothing if git has no answer, as outside a checkout. */
export async function checkoutGit(cwd: string, args: string[], config?: GitConfig): Promise<string | undefined> {
  try {
    return await runGit(cwd, args, { env: environment(USER), config });
  } catch (error) {
    if (error instanceof GitFailure) return undefined;
    throw error;
  }
}

/** The user's proxy and certificate settings, which are all that our own repositories take from their config. */
export async function userNetworkConfig(cwd: string): Promise<GitConfig> {
  const keys = String.raw`^(reverify\.asked|http\.(.*\.)?(proxy|ssl|schannel)[a-z]*)$`;
  // One key is always there, because simple-git waits 50 ms for a command that prints nothing.
  const listed = await checkoutGit(cwd, ['config', '-z', '--get-regexp', keys], { 'reverify.asked': 'true' });
  const home = `${process.env.HOME ?? process.env.USERPROFILE}/`;
  const pairs = (listed ?? '').split('\0').filter((pair) => pair.startsWith('http.'));
  return Object.fromEntries(
    pairs.map((pair) => {
      const [key, value = 'true'] = pair.split('\n');
      return [key, value.replace(/^~\//, () => home)];
    }),
  );
}
