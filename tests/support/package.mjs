import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { PROJECT, scratch } from './harness.mjs';
import { git } from './upstream.mjs';

/** The project as a fresh clone would have it, with what is not committed yet. */
export function plainCheckout() {
  const folder = join(scratch(), 'reverify');
  const files = git(PROJECT, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of files.filter((name) => existsSync(join(PROJECT, name))))
    cpSync(join(PROJECT, file), join(folder, file));
  git(folder, 'init', '-q');
  git(folder, 'add', '.');
  git(folder, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-q', '-m', 'Snapshot');
  return folder;
}

/** Copies the built program, without the compile cache that other tests are writing to. */
export function copyBuilt(folder) {
  for (const file of globSync(['package.json', 'config/**', 'dist/*.js'], { cwd: PROJECT }))
    cpSync(join(PROJECT, file), join(folder, file));
}
