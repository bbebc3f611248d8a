// SEED and RUNS turn these into a fuzzer.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editedNote } from '../../src/notes/edit.ts';
import { parseRange, possibleFiles, relocatedPath, splitPath } from '../../src/notes/path.ts';
import { readNote } from '../../src/notes/read.ts';
import { movedPermalink, parseForgeUrl, permalink } from '../../src/notes/url.ts';
import { SEEDED } from '../support/corpus.mjs';

const made = (characters, minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength });
const hashes = fc.oneof(made('0123456789abcdef', 40, 40), made('0129e', 40, 40));
const fileNames = fc
  .array(
    made(['a', 'b', 'é', '😀', ...' #:,*&!%@[]{}()\'"`$?-'], 0, 5).map((middle) => `f${middle}x`),
    { minLength: 1, maxLength: 3 },
  )
  .map((parts) => `${parts.join('/')}.py`);
const ranges = fc.tuple(fc.integer({ min: 1, max: 999 }), fc.nat(30)).map(([first, length]) => [first, first + length]);

const QUOTES = { plain: (text) => text, single: (text) => `'${text}'`, double: (text) => `"${text}"` };
const styles = fc.record({
  quote: fc.constantFrom(...Object.keys(QUOTES)),
  flow: fc.boolean(),
  indent: fc.constantFrom('', '  ', '    '),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  lead: fc.constantFrom('', '\uFEFF', '\n'),
  remark: fc.constantFrom('', '  ', ' # é 😀'),
  folded: fc.boolean(),
  summary: fc.constantFrom('A claim.', '`a: b` and: more', '>-\n  Folded\n  text', '"Quoted: text"', '@scope/name: x'),
});

/** `§` marks each value that an edit may replace. */
function template({ quote, flow, indent, lineEnd, lead, remark, folded, summary }, count) {
  const pairs = ['url: https://github.com/acme/widget', 'commit: §', 'path: §', 'date: §'];
  const source = flow
    ? `${indent}- { ${pairs.join(', ')} }${remark}\n`
    : pairs.map((pair, i) => `${indent}${i ? ' ' : '-'} ${pair}${folded && i === 2 ? '' : remark}\n`).join('');
  const text = `${lead}---\nid: one\nsummary: ${summary}\n# A comment.\nsources:\n${source.repeat(count)}\nlastVerified: §${remark}\n---\nBody with abcdef12 and 2026-01-05.\n`;
  const values = [...Array(count).fill(['abcdef12', 'gate.py:1-2', '2026-01-05']).flat(), '2026-01-05'];
  const written = values.map((value) =>
    folded && !flow && value.includes('gate') ? `>-${lineEnd}${indent}    ${value}` : QUOTES[quote](value),
  );
  return { pieces: text.replaceAll('\n', lineEnd).split('§'), written };
}

test('an edit changes only the intended values, and reads back as intended, in any style of YAML', async () => {
  const repins = fc.array(fc.record({ commit: hashes, file: fileNames, range: ranges }), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(styles, repins, async (style, places) => {
    const { pieces, written } = template(style, places.length);
    const note = await readNote('one.md', Buffer.from(pieces.map((piece, i) => piece + (written[i] ?? '')).join('')));
    expect(note.problem).toBeUndefined();
    const edits = places.map(({ commit, file, range }, index) => ({
      index,
      commit,
      file,
      ranges: [range],
      path: `${file}:${range.join('-')}`,
    }));
    const text = String(await editedNote(note, { verified: '2027-02-03', today: '2027-02-03', repins: edits }));
    const literal = (piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    expect(text).toMatch(new RegExp(`^${pieces.map(literal).join('[^\\r\\n]+?')}$`));
    // Another reader, with YAML's usual types, must see the same text.
    const { sources } = parse(text.slice(text.indexOf('sources:'), text.lastIndexOf('---')));
    expect(sources.map(({ commit, path, date }) => [commit, path, date])).toEqual(
      edits.map(({ commit, path }) => [commit.slice(0, 8), path, '2027-02-03']),
    );
  });
  await fc.assert(property, SEEDED);
});

test('a damaged note is read or refused with a line, and an edit never damages it further', async () => {
  const junk = made([...'\n\t :-#"\'[]{}&*!|>,?\r\\', '---', 'sources:', 'path: ', '&a ', '*a'], 0, 4);
  const property = fc.property(
    styles,
    fc.array(fc.tuple(fc.nat(), fc.nat(3), junk), { maxLength: 4 }),
    async (style, damage) => {
      const { pieces, written } = template(style, 2);
      let text = pieces.map((piece, i) => piece + (written[i] ?? '')).join('');
      for (const [where, cut, added] of damage)
        text = text.slice(0, where % text.length) + added + text.slice((where % text.length) + cut);
      const note = await readNote('one.md', Buffer.from(text));
      if (note?.problem) expect(note.problem).toMatch(/^line \d+: (?!Cannot read|.* is not a function|Invalid array)/);
      if (!note || note.problem) return;
      const edited = await editedNote(note, { status: 'stale', repins: [], today: '2027-02-03' }).catch(
        (error) => error,
      );
      if (edited instanceof Error) expect(edited.message).toMatch(/more than intended/);
      else expect((await readNote('one.md', edited)).status).toBe('stale');
    },
  );
  await fc.assert(property, SEEDED);
});

test('a path is split by the files that exist, and round-trips through a move', async () => {
  const parts = fc.uniqueArray(fc.tuple(fileNames, fc.array(ranges, { minLength: 1, maxLength: 3 })), {
    minLength: 1,
    maxLength: 3,
    selector: ([file]) => file,
  });
  const property = fc.property(parts, fileNames, fc.nat(50), (cited, newFile, shift) => {
    const files = new Set([newFile, ...cited.map(([file]) => file)]);
    fc.pre([...files].every((file) => file.split(/[,:#]/).length <= 7));
    const split = (path) =>
      splitPath(path, (file) => (files.has(file) && possibleFiles(path).includes(file) ? 'file' : undefined));
    const targetsOf = (path) =>
      split(path).flatMap((part) =>
        part.selectors.map((selector) => ({ part, selector, file: part.file, lines: parseRange(selector.text) })),
      );
    const path = cited.map(([file, list]) => `${file}:${list.map((range) => range.join('-')).join(',')}`).join(', ');
    const targets = targetsOf(path);
    expect(targets.map(({ file, lines }) => [file, lines])).toEqual(
      cited.flatMap(([file, list]) => list.map((range) => [file, range])),
    );
    expect(relocatedPath(path, targets)).toBe(path);
    const moved = targets.map((target, i) => ({
      ...target,
      file: (i + shift) % 2 ? newFile : target.file,
      lines: target.lines.map((line) => line + shift),
    }));
    expect(targetsOf(relocatedPath(path, moved)).map(({ file, lines }) => [file, lines])).toEqual(
      moved.map(({ file, lines }) => [file, lines]),
    );
  });
  await fc.assert(property, SEEDED);
});

test('a permalink of any forge round-trips, also through a move', async () => {
  const repositories = fc.constantFrom(
    'https://github.com/a/b',
    'https://gitlab.com/a/b/c',
    'https://codeberg.org/a/b',
    'https://bitbucket.org/a/b',
  );
  const places = fc.record({ commit: hashes, file: fileNames, ranges: ranges.map((range) => [range]) });
  const property = fc.property(repositories, places, places, (repository, from, to) => {
    const url = permalink(parseForgeUrl(repository), from.commit, from.file, from.ranges[0]);
    expect(parseForgeUrl(url)).toMatchObject({ repository, ...from });
    expect(parseForgeUrl(movedPermalink(url, to))).toMatchObject({ repository, ...to });
  });
  await fc.assert(property, SEEDED);
});

test('the parsers of path and url never throw, and never let a name climb out of a mirror', async () => {
  const words = [
    'https://',
    'github.com',
    'gitlab.com',
    'blob',
    'src',
    'tree',
    'commit',
    '..',
    '%2e',
    '%2F',
    'abcdef12',
    '#L',
    'lines-',
    '.git',
    '\ud800',
    ...'/:,#-?%@\\ 019a\n',
  ];
  const property = fc.property(
    made(words, 0, 20),
    fc.constantFrom('', 'https://github.com/', 'https://example.com/a/'),
    (text, start) => {
      expect(parseForgeUrl(start + text)?.repository ?? '').not.toMatch(/\/\.\.?(\/|$)|%/);
      expect(movedPermalink(start + text, { commit: 'f'.repeat(40), file: 'a', ranges: [[1, 2]] })).toBeTypeOf(
        'string',
      );
      const parts = splitPath(text, (file) => (file.length % 3 ? undefined : 'file'));
      expect('missing' in parts || parts.length > 0).toBe(true);
    },
  );
  await fc.assert(property, SEEDED);
});
