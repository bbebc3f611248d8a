// The library: the engine of `reverify check`, for citations that are kept anywhere.
import { validateSettings } from './settings/parse.ts';
import type { SettingsInput } from './settings/schema.ts';
import { type Progress, verifyCitations } from './verify/citations.ts';
import { frozenBy } from './verify/frozen.ts';
import { type Citation, NOT_COMPARED, type SourceReport } from './verify/report.ts';

export type { Progress } from './verify/citations.ts';
export type { Citation, NoteReport, Outcome, Report, SourceReport, TargetReport, Verdict } from './verify/report.ts';
export { holds } from './verify/report.ts';

export interface VerifyOptions
  extends Pick<SettingsInput, 'hosts' | 'mirrors' | 'private' | 'frozen' | 'timeoutSeconds' | 'state'> {
  /** What relative paths start from. Default: the current folder. */
  cwd?: string;
  signal?: AbortSignal;
  /** Called at the start, and whenever a repository is finished. */
  onProgress?: (progress: Progress) => void;
}

function assertCitation(citation: Citation, index: number): void {
  for (const key of ['url', 'commit', 'path', 'date', 'title'] as const) {
    const value = citation?.[key] ?? (key === 'url' ? undefined : '');
    if (typeof value !== 'string') throw new TypeError(`citations[${index}].${key} must be a string`);
  }
}

/**
 * Compares each citation's code at its pin and at the latest commit, and gives the results in the same order.
 * A failure to fetch is a verdict. It rejects only for bad options, an unusable state folder, or an abort.
 */
export async function verify(citations: readonly Citation[], options: VerifyOptions = {}): Promise<SourceReport[]> {
  const { cwd = process.cwd(), signal, onProgress, ...given } = options;
  const settings = validateSettings(given, 'options');
  citations.forEach(assertCitation);
  const isFrozen = frozenBy(settings.frozen);
  const marked = citations.map((citation) => ({ ...citation, frozen: citation.frozen || isFrozen(citation) }));
  const findings = await verifyCitations(marked, { cwd, env: process.env, settings, signal, onProgress });
  return citations.map(({ url, commit, path }, i) => ({
    url,
    commit,
    path,
    ...structuredClone(findings[i] ?? NOT_COMPARED),
  }));
}
