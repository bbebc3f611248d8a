import type { ChildProcess } from 'node:child_process';
import pidtree from 'pidtree';

function terminate(pid: number): void {
  try {
    process.kill(pid);
  } catch {
    // It has ended by itself.
  }
}

/** Ends git and its helpers, which would stay connected. Where no `ps` lists them, they end at their own time limit. */
export async function stopGit(git: ChildProcess): Promise<void> {
  if (!git.pid || git.exitCode !== null) return;
  const helpers = await pidtree(git.pid).catch(() => []);
  for (const pid of helpers) terminate(pid);
  git.kill();
  // A helper that lives on would hold these open.
  for (const stream of git.stdio) stream?.destroy();
}
