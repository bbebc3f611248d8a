import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { decode } from '../encoding.ts';
import { messageOf, UsageError } from '../errors.ts';
import { parseSettings, validateSettings } from './parse.ts';
import type { Settings } from './schema.ts';

export function findSettingsFile(cwd: string): string | undefined {
  const names = ['reverify.yml', 'reverify.yaml', 'config/reverify.yml', 'config/reverify.yaml'];
  return names.find((name) => existsSync(resolve(cwd, name)));
}

export function loadSettings(cwd: string, file = findSettingsFile(cwd)): Settings {
  if (!file) return validateSettings({}, 'defaults');
  let bytes: Buffer;
  try {
    bytes = readFileSync(resolve(cwd, file));
  } catch (error) {
    throw new UsageError(`cannot read the config ${file}: ${messageOf(error)}`);
  }
  return parseSettings(decode(bytes).text, file);
}
