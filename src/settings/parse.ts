import { closest } from 'fastest-levenshtein';
import { parseDocument } from 'yaml';
import { UsageError } from '../errors.ts';
import { plainSpacing } from '../words.ts';
import { frozenRuleSchema, type Settings, settingsSchema } from './schema.ts';

const LISTS = ['notes', 'links', 'hosts', 'private', 'frozen'];
const NUMBERS = ['refreshAfterDays', 'maxOpen', 'timeoutSeconds'];

/** People leave a key empty, write one item for a list, and quote numbers. */
function tidy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value ?? {};
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return Object.fromEntries(
    entries.map(([key, item]) => {
      if (LISTS.includes(key)) return [key, [item].flat()];
      return [key, NUMBERS.includes(key) && /^\d+$/.test(String(item)) ? Number(item) : item];
    }),
  );
}

export function validateSettings(value: unknown, origin: string): Settings {
  const result = settingsSchema.safeParse(tidy(value));
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return [`${issue.path.join('.') || 'the file'} ${issue.message}`];
    const known = Object.keys(issue.path.length ? frozenRuleSchema.shape : settingsSchema.shape);
    return issue.keys.map((key) => `unknown setting "${key}"; did you mean "${closest(key, known)}"?`);
  });
  throw new UsageError(problems.map((problem) => `${origin}: ${problem}`).join('\n'));
}

export function parseSettings(text: string, file: string): Settings {
  const document = parseDocument(plainSpacing(text.replace(/^\uFEFF/, '')), { logLevel: 'error' });
  try {
    if (document.errors[0]) throw document.errors[0];
    return validateSettings(document.toJS(), file);
  } catch (error) {
    if (error instanceof UsageError || !(error instanceof Error)) throw error;
    throw new UsageError(`${file} is not valid YAML: ${error.message.split(':\n')[0]}`);
  }
}
