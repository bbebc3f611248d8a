import { loadSettings } from '../settings/load.ts';
import type { Context } from '../verify/citations.ts';

export interface Locations {
  config?: string;
  state?: string;
}

/** The context of a command that is run in the current folder. */
export function currentContext({ config, state }: Locations, more: Partial<Context> = {}): Context {
  const cwd = more.cwd ?? process.cwd();
  const settings = loadSettings(cwd, config || undefined);
  return { cwd, env: process.env, settings: { ...settings, state: state || settings.state }, ...more };
}
