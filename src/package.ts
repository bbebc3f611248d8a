import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

declare const SOURCE_DIGEST: string;

/** Changes with every change to the source or its dependencies, so that no build trusts another's verdicts. */
export const BUILD = SOURCE_DIGEST;

/** This module is one folder deep, in `src/` and in `dist/` alike. */
export const PACKAGE_FOLDER = dirname(import.meta.dirname);

export function packageFile(path: string): string {
  return readFileSync(join(PACKAGE_FOLDER, path), 'utf8');
}

export function manifest(): { version: string } {
  return JSON.parse(packageFile('package.json'));
}
