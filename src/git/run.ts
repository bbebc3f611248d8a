import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import type { Readable, Writable } from 'node:stream';
import { simpleGit } from 'simple-git';
import { UsageError } from '../errors.ts';
import { stopGit } from './stop.ts';

export type GitConfig = Record<string, string>;

export interface GitOptions {
  input?: string | Buffer;
  /** Passed in the environment, so that a token is never among the arguments. */
  config?: GitConfig;
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
  /** Gives up after so long without output. */
  silenceSeconds?: number;
  onStderr?: (text: string) => void;
  /** Takes over the input and the output, for a conversation. */
  onStreams?: (stdin: Writable, stdout: Readable) => void;
}

export class GitFailure extends Error {
  constructor(readonly stderr: string) {
    const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim());
    const line = lines.find((text) => /^(fatal|error):|^ ! /.test(text)) ?? lines.at(-1) ?? 'git failed';
    super(
      line
        .replace(/^(fatal|error): /, '')
        .replace(/\/\/[^/\s]*@/g, '//')
        .trim(),
    );
  }
}

export const SILENCE = 'the host went silent';
/** What git needs to run and to reach the network. Nothing else is inherited. */
const INHERITED =
  /^(PATH|PATHEXT|SYSTEMROOT|TMPDIR|TE?MP|LD_LIBRARY_PATH|GIT_EXEC_PATH|(HTTPS?|ALL|NO)_PROXY|GIT_(PROXY_)?SSL_\w+|SSL_CERT_\w+|CURL_CA_BUNDLE)$/i;

export function environment(pattern: RegExp): GitOptions['env'] {
  return Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => pattern.test(name))
      .map((name) => [name, process.env[name]]),
  );
}

// simple-git does not hand out its process.
let newestProcess: WeakRef<ChildProcess> | undefined;
subscribe('child_process', (message) => {
  newestProcess = new WeakRef((message as { process: ChildProcess }).process);
});

function gitEnvironment({ config = {}, env }: GitOptions): Record<string, string> {
  const pairs = Object.entries(config).flatMap(([key, value], i) => [
    [`GIT_CONFIG_KEY_${i}`, key],
    [`GIT_CONFIG_VALUE_${i}`, value],
  ]);
  const all = {
    ...environment(INHERITED),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: `${pairs.length / 2}`,
    ...env,
  };
  return Object.fromEntries([...Object.entries(all).filter(([, value]) => value !== undefined), ...pairs]);
}

/** Runs git and returns its output. Throws a `GitFailure` for any exit code but 0. */
export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { input, config = {}, signal, silenceSeconds, onStderr, onStreams } = options;
  signal?.throwIfAborted();
  const env = gitEnvironment(options);
  let child: ChildProcess | undefined;
  let timer: NodeJS.Timeout | undefined;
  let silent = false;
  let failure: Error | undefined;
  const stop = () => child && stopGit(child);
  const git = simpleGit({
    baseDir: cwd,
    input: () => input,
    allowConfig: Object.keys(config),
    allowEnvironment: Object.keys(env),
    // The default stops reading 50 ms after the exit, which cuts the output short on a busy machine.
    completion: { onClose: true, onExit: false },
    errors(error, { exitCode, stdErr }) {
      // A git that was being stopped may have ended well, but its output is cut short.
      if (exitCode !== 0 || silent || signal?.aborted)
        failure ??= new GitFailure(silent ? SILENCE : Buffer.concat(stdErr).toString());
      return failure ?? error;
    },
  })
    .env(env)
    .outputHandler((_command, stdout, stderr) => {
      child = newestProcess?.deref();
      child?.prependListener('error', ({ code }: NodeJS.ErrnoException) => {
        if (code === 'ENOENT') failure = new UsageError('git is not on the PATH; install git 2.32 or later');
      });
      signal?.addEventListener('abort', stop);
      if (signal?.aborted) stop();
      if (onStderr) stderr.on('data', (chunk) => onStderr(String(chunk)));
      if (onStreams && child?.stdin) onStreams(child.stdin, (stdout as Readable).removeAllListeners('data'));
      if (!silenceSeconds) return;
      timer = setTimeout(() => {
        silent = true;
        stop();
      }, silenceSeconds * 1000);
      for (const stream of [stdout, stderr]) stream.on('data', () => timer?.refresh());
    });
  try {
    return await git.raw(args);
  } catch (error) {
    signal?.throwIfAborted();
    throw failure ?? error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}
