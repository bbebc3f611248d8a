import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** A path as reports and git write it: relative to `root`, with forward slashes. */
export function portablePath(root: string, file: string, platform: typeof path.posix = path): string {
  return platform.relative(root, platform.resolve(root, file)).replaceAll(platform.sep, '/');
}

function isOutside(root: string, file: string): boolean {
  const relative = portablePath(root, file);
  return relative === '..' || relative.startsWith('../') || path.isAbsolute(relative);
}

/** Whether an existing path looks as if it were under `root`, but a symbolic link takes it elsewhere. */
export function escapesByLink(root: string, file: string): boolean {
  return !isOutside(root, file) && isOutside(realpathSync.native(root), realpathSync.native(path.resolve(root, file)));
}

/** An absolute path itself or, if it does not exist yet, the folder that it would be made in. */
export function nearestExisting(file: string): string {
  return existsSync(file) ? file : nearestExisting(path.dirname(file));
}
