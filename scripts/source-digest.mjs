import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

/** The value of `SOURCE_DIGEST`, by which cached verdicts are tied to one build. */
export function sourceDigest() {
  const hash = createHash('sha256');
  for (const file of globSync(['src/**', 'package.json', 'package-lock.json']).sort()) hash.update(readFileSync(file));
  return JSON.stringify(hash.digest('hex').slice(0, 16));
}
