// GitHub's own description of its API: which operation a request is, and whether it and its reply are valid.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';

const { operations, schemas } = JSON.parse(readFileSync(new URL('github-openapi.json', import.meta.url), 'utf8'));
const [exact, coercing] = [false, true].map((coerceTypes) =>
  new Ajv({ strict: false, validateFormats: false, coerceTypes }).addSchema({ schemas }, 'github'),
);

export function operationOf(method, pathname) {
  for (const operation of operations.filter((candidate) => candidate.method === method)) {
    const match = new RegExp(`^${operation.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(pathname);
    if (match) return { ...operation, parameters: match.groups };
  }
}

/** What is wrong with the `query`, `request` or `reply` of an operation, if anything. */
export function faultIn(operation, part, value) {
  const ajv = part === 'query' ? coercing : exact;
  return operation[part] && !ajv.validate(operation[part], value)
    ? `${operation.id} ${part}: ${ajv.errorsText()}`
    : undefined;
}

/** `value`, with every other field that the schema requires filled in. */
export function completed(schema, value) {
  if (value === null) return null;
  if (schema.$ref) return completed(schemas[schema.$ref.split('/').at(-1)], value);
  if (schema.allOf) return Object.assign({}, ...schema.allOf.map((part) => completed(part, value)));
  const options = schema.anyOf ?? schema.oneOf;
  if (value === undefined && options?.some(({ type }) => type === 'null')) return null;
  if (options) return completed(options.find(({ type }) => type === typeof value) ?? options[0], value);
  if (schema.type === 'array') return (value ?? []).map((item) => completed(schema.items, item));
  if (!schema.properties)
    return value ?? schema.enum?.[0] ?? { string: 'x', integer: 1, number: 1, boolean: false }[schema.type] ?? {};
  const keys = Object.keys(schema.properties).filter(
    (key) => schema.required?.includes(key) || value?.[key] !== undefined,
  );
  return Object.fromEntries(keys.map((key) => [key, completed(schema.properties[key], value?.[key])]));
}
