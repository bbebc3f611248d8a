// Cuts GitHub's API description (400 MB, so no dependency) down to the operations that the bot uses.
//   node scripts/github-openapi.mjs <@octokit/openapi>/generated/api.github.com.json
import { readFileSync, writeFileSync } from 'node:fs';

const USED = [
  'repos/get',
  'pulls/list',
  'pulls/create',
  'pulls/update',
  'issues/list-for-repo',
  'issues/get',
  'issues/create',
  'issues/update',
  'issues/list-labels-for-repo',
  'issues/create-label',
  'issues/list-comments',
  'issues/create-comment',
  'issues/update-comment',
];
const PROSE = ['description', 'example', 'examples', 'title'];
const api = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const schemas = {};
const resolved = (node) =>
  node.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => parent[key], api)
    : node;

function trimmed(node, isProperties = false) {
  if (Array.isArray(node)) return node.map((item) => trimmed(item));
  if (typeof node !== 'object' || node === null) return node;
  if (node.$ref) {
    const name = node.$ref.split('/').at(-1);
    if (!(name in schemas)) {
      schemas[name] = {}; // so that a schema may refer to itself
      schemas[name] = trimmed(resolved(node));
    }
    return { $ref: `github#/schemas/${name}` };
  }
  const kept = Object.entries(node).filter(([key]) => isProperties || !(PROSE.includes(key) || key.startsWith('x-')));
  const { nullable, ...schema } = Object.fromEntries(
    kept.map(([key, value]) => [key, trimmed(value, key === 'properties' && !isProperties)]),
  );
  // Ajv takes `nullable` only beside a type.
  return nullable ? { anyOf: [schema, { type: 'null' }] } : schema;
}

const json = (node) => trimmed(node?.content['application/json'].schema);
const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods)
    .filter(([, { operationId }]) => USED.includes(operationId))
    .map(([method, operation]) => {
      const status = operation.responses[201] ? 201 : 200;
      const query = operation.parameters.map(resolved).filter((parameter) => parameter.in === 'query');
      const properties = Object.fromEntries(query.map(({ name, schema }) => [name, trimmed(schema)]));
      return {
        id: operation.operationId,
        method: method.toUpperCase(),
        path,
        status,
        query: { type: 'object', properties, additionalProperties: false },
        request: json(operation.requestBody),
        reply: json(operation.responses[status]),
      };
    }),
);
const source = "A subset of GitHub's REST API description (github/rest-api-description, MIT licence, copyright GitHub)";
writeFileSync('tests/support/github-openapi.json', `${JSON.stringify({ source, operations, schemas })}\n`);
