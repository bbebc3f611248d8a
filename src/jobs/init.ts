import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, posix, resolve } from 'node:path';
import { unique } from '../collections.ts';
import { digest } from '../digest.ts';
import { UsageError } from '../errors.ts';
import { checkoutGit } from '../git/checkout.ts';
import { diskTree } from '../notes/disk.ts';
import { findNotes } from '../notes/select.ts';
import { PACKAGE_FOLDER, packageFile } from '../package.ts';
import { escapesByLink, nearestExisting, portablePath } from '../paths.ts';
import { findSettingsFile, loadSettings } from '../settings/load.ts';
import { validateSettings } from '../settings/parse.ts';

/** How the templates refer to the Action. */
export const PLACEHOLDER = 'OWNER/reverify@main';

export interface InitOptions {
  config?: string;
  action?: string;
  pullRequests?: boolean;
  shards?: string;
}

export interface Initialised {
  notes: number;
  action: string;
  files: { file: string; written: boolean }[];
}

/** The repository and commit that this copy came from: by npm's record of it, or as a clone. */
async function ownReference(): Promise<string | undefined> {
  const record = resolve(PACKAGE_FOLDER, '../.package-lock.json');
  const ask = async (...args: string[]) =>
    (existsSync(resolve(PACKAGE_FOLDER, '.git')) && (await checkoutGit(PACKAGE_FOLDER, args))?.trim()) || '';
  const source: string = existsSync(record)
    ? (JSON.parse(readFileSync(record, 'utf8')).packages?.['node_modules/reverify']?.resolved ?? '')
    : `${await ask('config', '--get', 'remote.origin.url')}#${await ask('rev-parse', '@{upstream}')}`;
  const [, name, commit] = /github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?#(\w+)$/.exec(source) ?? [];
  return name && `${name}@${commit}`;
}

/** A glob for each top folder and extension that has notes. */
function globsFor(files: string[]): string[] {
  const folderOf = (file: string) =>
    file.includes('/') ? `${file.split('/')[0]?.replace(/[[\](){}]/g, '\\$&')}/**/` : '';
  return unique(files.map((file) => `${folderOf(file)}*${posix.extname(file)}`));
}

function writeNew(root: string, file: string, text: string): boolean {
  const existing = nearestExisting(dirname(file));
  if (escapesByLink(root, existing)) throw new UsageError(`${existing} is a symbolic link out of the repository`);
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

export async function init(cwd: string, options: InitOptions): Promise<Initialised> {
  const action = options.action ?? (await ownReference()) ?? PLACEHOLDER;
  if (!/^[\w.-]+\/[\w.-]+@[\w./-]+$/.test(action)) throw new UsageError('--action is written owner/name@ref');
  const shards = Number(options.shards ?? 1);
  if (!Number.isInteger(shards) || shards < 1 || shards > 256)
    throw new UsageError('--shards is a whole number from 1 to 256');
  const config = options.config ?? findSettingsFile(cwd) ?? 'reverify.yml';
  const settings = existsSync(resolve(cwd, config)) ? loadSettings(cwd, config) : validateSettings({}, 'defaults');
  const notes = (await findNotes(diskTree(cwd), settings)).map(({ file }) => file);
  const root = resolve(cwd, (await checkoutGit(cwd, ['rev-parse', '--show-cdup']))?.trim() ?? '');

  const inputs = Object.entries({
    'working-directory': portablePath(root, cwd),
    config: options.config && portablePath(cwd, options.config),
  });
  const extra = inputs.map(([name, value]) => (value ? `          ${name}: ${JSON.stringify(value)}\n` : '')).join('');
  // Repositories spread over the hour, so that they do not all ask at once.
  const minute = 7 + (Number.parseInt(digest(basename(root)).slice(0, 4), 16) % 46);
  const template = (name: string) => packageFile(`config/templates/${name}.yml`).replaceAll('\r\n', '\n');
  const workflow = (name: string) =>
    template(name)
      .replaceAll(`${PLACEHOLDER}\n        with:\n`, () => `${action}\n        with:\n${extra}`)
      .replace('"17 3 ', `"${minute} 3 `)
      .replace('[1, 2, 3, 4]', `[${Array.from({ length: shards }, (_, i) => i + 1).join(', ')}]`);
  const settingsText = template('reverify')
    .replace(PLACEHOLDER.replace('@', '/'), action.replace('@', '/'))
    .replace('["**/*.md"]', (all) =>
      notes.length
        ? `[${globsFor(notes)
            .map((glob) => JSON.stringify(glob))
            .join(', ')}]`
        : all,
    );

  const texts = new Map([
    [resolve(cwd, config), settingsText],
    [resolve(root, '.github/workflows/reverify.yml'), workflow(shards > 1 ? 'sharded' : 'nightly')],
  ]);
  if (options.pullRequests) texts.set(resolve(root, '.github/workflows/reverify-check.yml'), workflow('pull-requests'));
  const files = [...texts].map(([file, text]) => ({
    file: portablePath(cwd, file),
    written: writeNew(root, file, text),
  }));
  return { notes: notes.length, action, files };
}
