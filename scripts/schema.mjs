// Writes the settings' JSON Schema from their one definition. A test fails when the file is out of date.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: ['src/settings/json-schema.ts'],
  bundle: true,
  format: 'esm',
  write: false,
});
const { jsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
writeFileSync('config/reverify.schema.json', `${JSON.stringify(jsonSchema(), null, 2)}\n`);
