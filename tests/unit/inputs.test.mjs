import { readFileSync } from 'node:fs';
import { win32 } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseRemote } from '../../src/git/origin.ts';
import { code, plain } from '../../src/markdown.ts';
import { editedNote } from '../../src/notes/edit.ts';
import { globMatcher, tidyGlobs } from '../../src/notes/globs.ts';
import { readNote } from '../../src/notes/read.ts';
import { portablePath } from '../../src/paths.ts';
import { jsonSchema } from '../../src/settings/json-schema.ts';
import { parseSettings } from '../../src/settings/parse.ts';

const read = (text) => readNote('a.md', Buffer.from(text));

test('Windows paths and globs mean the same as the others', () => {
  expect(portablePath('C:\\notes', '.\\research\\gate.md', win32)).toBe('research/gate.md');
  for (const glob of ['research\\**\\*.md', './research/', 'research'])
    expect(globMatcher(tidyGlobs([glob]))('research/a/b.md')).toBe(true);
});

test.each([
  ['---\nsources:\n  - url: a\n', 'line 1: the frontmatter has no closing ---'],
  ['---\nsources:\n  - title: a\n---\n', 'line 3: this source has no url'],
  ['---\nsources: a\n---\n', 'line 2: sources must be a list'],
  ['---\nsources:\n  - url: a\n    path: [a, b]\n---\n', 'line 4: path must be one value'],
  ['---\nsources:\n  - url: a\n    path: a\n    path: b\n---\n', 'line 5: not valid YAML'],
  ['---\nsources:\n\t- url: a\n---\n', 'line 3: not valid YAML'],
])('%j is refused with its line and cause', async (text, problem) => {
  expect((await read(text)).problem).toContain(problem);
});

test('a heading with a colon is read from an unquoted path', async () => {
  expect((await read('---\nsources:\n  - url: a\n    path: a.md:T1: Config\n---\n')).sources[0].path).toBe(
    'a.md:T1: Config',
  );
});

test('missing keys are added with the line ends of the note, and empty ones filled', async () => {
  const edit = { status: 'current', verified: '2027-01-02', repins: [], today: '2027-01-02' };
  const edited = await editedNote(await read('---\r\nstatus:\r\nsources:\r\n- url: a\r\n---\r\n'), edit);
  expect(String(edited)).toBe('---\r\nstatus: current\r\nsources:\r\n- url: a\r\nlastVerified: 2027-01-02\r\n---\r\n');
});

test('an edit through an anchor that another source shares is refused', async () => {
  const note = await read(
    '---\nsources:\n- { url: a, commit: &pin abcdef12, path: a }\n- { url: a, commit: *pin, path: b }\n---\n',
  );
  await expect(
    editedNote(note, { repins: [{ index: 0, commit: 'f'.repeat(40), path: 'a', file: 'a', ranges: [] }] }),
  ).rejects.toThrow(/anchor/);
});

test('settings may be empty, single or quoted, and are otherwise refused by name', () => {
  expect(parseSettings('notes: docs/*.md\nhosts:\nmaxOpen:\u00A0"3"\n', 'r.yml')).toMatchObject({
    notes: ['docs/*.md'],
    hosts: [],
    maxOpen: 3,
  });
  expect(() => parseSettings('onChange: mail\nfrozen: [{ repo: a }]\n', 'r.yml')).toThrow(
    /did you mean[\s\S]*onChange must be pull-request or issue/,
  );
});

test('the JSON Schema is up to date (npm run schema), and takes the config that init writes', () => {
  const schema = JSON.parse(readFileSync('config/reverify.schema.json', 'utf8'));
  expect(schema).toEqual(jsonSchema());
  const validate = new Ajv().compile(schema);
  expect([validate(parse(readFileSync('config/templates/reverify.yml', 'utf8'))), validate({ maxopen: 1 })]).toEqual([
    true,
    false,
  ]);
});

test.each(['https://me:secret@github.com/a/b.git', 'git@github.com:a/b.git', 'ssh://git@ssh.github.com:443/a/b'])(
  'the remote %s',
  (remote) => {
    expect(parseRemote(remote)).toEqual({ server: 'https://github.com', repository: 'a/b' });
  },
);

test("other people's text stays text in Markdown", () => {
  expect(plain('Fixes a/b#1, @you <b> [x](https://a) `#2`')).toBe(
    'Fixes a/b#\u200B1, @\u200Byou \\<b\\> \\[x\\](https:\u200B//a) `#2`',
  );
  expect(code('a ` b\n')).toBe('`` a ` b ``');
});
