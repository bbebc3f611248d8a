import { isMap, isScalar, parseDocument } from 'yaml';
import type { Field } from './frontmatter.ts';
import type { Splice } from './splice.ts';

/** What YAML 1.1 or 1.2 takes for a number, a boolean or nothing. */
const NOT_TEXT = /^([-+]?[\d_.:]+(e[-+]?\d+)?|0b[01]+|0x[\da-f]+|0o\d+|true|false|yes|no|on|off|null|~)$/i;
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\uFEFF]/gu;

function staysPlain(value: string, inFlow: boolean): boolean {
  if (NOT_TEXT.test(value)) return false;
  if (/^\w[\w./-]*(:[\w.-]+)?$/.test(value)) return true;
  const { contents, errors } = parseDocument(inFlow ? `{ key: ${value} }` : `key: ${value}`, { schema: 'failsafe' });
  const node = isMap(contents) && contents.items.length === 1 ? contents.items[0]?.value : undefined;
  return !errors.length && isScalar(node) && node.type === 'PLAIN' && node.value === value;
}

/** `value` as YAML, in the quotes of `old` where those can hold it. */
export function yamlScalar(value: string, old: string, inFlow: boolean): string {
  if (value.search(UNPRINTABLE) < 0) {
    if (old.startsWith("'")) return `'${value.replaceAll("'", "''")}'`;
    if (!old.startsWith('"') && staysPlain(value, inFlow)) return value;
  }
  return JSON.stringify(value).replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function replaceField(text: string, field: Field | undefined, value: string | undefined): Splice[] {
  if (!field || value === undefined || value === field.value) return [];
  const { start, end, inFlow } = field;
  const before = text[start - 1] === ':' ? ' ' : '';
  const after = text[end] === '#' ? ' ' : '';
  return [{ start, end, text: before + yamlScalar(value, text.slice(start, end), inFlow) + after }];
}
