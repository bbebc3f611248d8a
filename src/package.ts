import { readFileSync } from 'node:fs';

declare const SOURCE_DIGEST: string;

/** Changes with every change to the source or its dependencies, so that no build trusts another's verdicts. */
export const BUILD = SOURCE_DIGEST;

/** A file that ships with the package. This module is one folder deep, in `src/` and in `dist/` alike. */
export function packageFile(path: string): string {
  return readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
}

export function manifest(): { version: string } {
  return JSON.parse(packageFile('package.json'));
}
