import { expect, test } from 'vitest';
import { editLinks, findLinks } from '../../src/notes/links.ts';
import { parseForgeUrl } from '../../src/notes/url.ts';

const [OLD, NEW] = ['abcdef1', '1234abc'].map((start) => start.padEnd(40, '0'));
const at = (commit, fragment) => `https://github.com/a/b/blob/${commit}/gate.py${fragment}`;
const moved = (text, range = [15, 20]) =>
  editLinks(text, new Map([[0, { commit: NEW, file: 'gate.py', ranges: [range] }]]));

test.each([
  [`https://gitlab.com/a/b/c/-/blob/${OLD}/src/x.py?ref_type=heads#L3-5`, 'https://gitlab.com/a/b/c'],
  [`https://codeberg.org/a/b/src/commit/${OLD}/src/x.py#L3-L5`, 'https://codeberg.org/a/b'],
  [`https://bitbucket.org/a/b/src/${OLD}/src/x.py#lines-3:5`, 'https://bitbucket.org/a/b'],
  [`http://www.github.com/a/b/blame/${OLD}/src/x.py#L3C2-L5C9`, 'https://github.com/a/b'],
  [`https://git.example.com/forge/a/b/src/commit/${OLD}/src/x.py#L3-L5`, 'https://git.example.com/forge/a/b'],
])('%s is a permalink', (url, repository) => {
  expect(parseForgeUrl(url)).toMatchObject({ repository, commit: OLD, file: 'src/x.py', ranges: [[3, 5]] });
});

test.each([
  ['gate.py:12-17', 'gate.py:15-20'],
  ['`gate.py#L12-L17` at abcdef1', '`gate.py#L15-L20` at 1234abc'],
  ['lines 12–17 of 112-170', 'lines 15–20 of 112-170'],
  ['the 12 gates', 'the 12 gates'],
  [at(OLD, '#L12-L17'), at(NEW, '#L15-L20')],
])('the link text %s follows', (before, after) => {
  expect(moved(`\uFEFF[${before}](${at(OLD, '#L12-L17')}) abcdef1`)).toBe(
    `\uFEFF[${after}](${at(NEW, '#L15-L20')}) abcdef1`,
  );
});

test('the text of a reference follows its definition, but a key does not', () => {
  const text = (commit, line, fragment) =>
    `[line ${line}][line 3] and [line 3]\n\n[line 3]: <${at(commit, fragment)}>\n`;
  expect(moved(text(OLD, 3, '#L3'), [6, 6])).toBe(text(NEW, 6, '#L6'));
});

test('a comment beside a link marks that one as history', () => {
  const link = `[a](${at(OLD, '')})`;
  const text = `${link} ${link} <!-- reverify: frozen -->\n\n<!-- reverify: frozen -->\n${link}\n\n${link}\n`;
  expect(findLinks(text).map(({ frozen }) => frozen)).toEqual([false, true, true, false]);
});

test('links in comments, in HTML code and in images are no citations', () => {
  const url = at(OLD, '');
  expect(
    findLinks(
      `<!-- <a href="${url}">a</a> -->\n\n<pre>\n<a href="${url}">a</a>\n</pre>\n\n![a](${url})\n\n    ${url}\n`,
    ),
  ).toEqual([]);
});
