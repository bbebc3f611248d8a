import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readMarker } from '../../src/bot/marker.ts';
import { createProgram } from '../../src/cli/program.ts';
import { readNote } from '../../src/notes/read.ts';
import { settingsSchema } from '../../src/settings/schema.ts';

const reference = readFileSync('docs/reference.md', 'utf8');
const pages = globSync(['README.md', 'docs/*.md']);

test('every command, option, setting, input and output is in the reference', () => {
  const { commands } = createProgram();
  const { inputs, outputs } = parse(readFileSync('action.yml', 'utf8'));
  const names = [
    ...commands.flatMap((command) => [command.name(), ...command.options.map(({ long }) => long)]),
    ...[settingsSchema.shape, inputs, outputs].flatMap(Object.keys),
  ];
  expect(names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(reference))).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const links = Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g));
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return (
      !existsSync(target) ||
      (anchor && !new RegExp(`^#+ ${anchor.replaceAll('-', '.')}$`, 'im').test(readFileSync(target, 'utf8')))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the manual's own note has its status and date where they are read", async () => {
  const file = 'docs/simple-git.md';
  expect(await readNote(file, readFileSync(file))).toMatchObject({
    status: expect.stringMatching(/^(current|stale)$/),
    lastVerified: expect.stringMatching(/^\d{4}-/),
  });
});

test('a marker of version 1, as forges have it stored, is read', () => {
  expect(
    readMarker(
      'Text.\r\n\r\n<!-- reverify:v1 q1bKzsxLUbJSKkstykzLTE1R0lEqzsxLTlWyUjIyMDLXNTDUNTBS0lFKTcksKVayUkpMSlaqBQA= -->\r\n',
      'verified',
    ),
  ).toEqual({ kind: 'verified', since: '2027-01-02', edits: 'abc' });
});
