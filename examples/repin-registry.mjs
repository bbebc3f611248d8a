// Checks the evidence entries of a JSON file, and re-pins those that hold.
//   node repin-registry.mjs registry.json [folder that mirrors github.com]
import { readFileSync, writeFileSync } from 'node:fs';
import { holds, verify } from 'reverify';

const [file, mirror] = process.argv.slice(2);
const registry = JSON.parse(readFileSync(file, 'utf8'));
const entries = registry.clients.flatMap((client) => client.evidence);
const results = await verify(entries, { mirrors: mirror ? { 'https://github.com/': mirror } : {} });

for (const [i, result] of results.entries()) {
  console.log(result.verdict, result.path);
  if (holds(result)) Object.assign(entries[i], { commit: result.latest, path: result.now });
}
writeFileSync(file, `${JSON.stringify(registry, null, 2)}\n`);
