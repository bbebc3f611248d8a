import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { definitionsOf } from '../../src/compare/symbols.ts';
import { citationsIn, corpus, pick, SEEDED } from '../support/corpus.mjs';
import { HOLDS } from '../support/harness.mjs';
import { documentOf, judge } from '../support/texts.mjs';

const documents = ['ts', 'js', 'rs'].flatMap((extension) =>
  corpus[extension](12).map((text, i) => documentOf(`f${i}.${extension}`, text)),
);

const citations = citationsIn(documents);

test('no change of one token inside a citation holds', async () => {
  const property = fc.property(citations, fc.nat(), fc.boolean(), ({ document, first, last }, which, drop) => {
    const tokens = document.lines
      .slice(first - 1, last)
      .flatMap((line, i) =>
        Array.from(line.matchAll(/\d*\.\d+|\w+|[=!<>+&?.]/g), (match) => ({ row: first - 1 + i, match })),
      );
    fc.pre(tokens.length > 0);
    const { row, match } = pick(tokens, which);
    const other = drop ? '' : /\w/.test(match[0]) ? `${match[0]}1` : '%';
    const line = match.input.slice(0, match.index) + other + match.input.slice(match.index + match[0].length);
    const { verdict } = judge(document.file, document, document.lines.with(row, line).join('\n'), `${first}-${last}`);
    expect(HOLDS, `${match.input} -> ${line}`).not.toContain(verdict);
  });
  await fc.assert(property, SEEDED);
});

test('no edit outside a citation makes it changed, and it is found at its own lines', async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom('insert', 'rename', 'delete')), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(citations, edits, ({ document, first, last }, steps) => {
    let rows = document.lines.map((text, i) => ({ text, number: i + 1 }));
    fc.pre(/[a-z]/.test(document.lines.slice(first - 1, last).join('')));
    const isOutside = ({ number }) => !(number >= first && number <= last);
    for (const [where, kind] of steps) {
      const row = pick(rows.filter(isOutside), where);
      const at = rows.indexOf(row);
      if (kind === 'insert')
        rows = rows.toSpliced(row.number > last ? at + 1 : at, 0, { text: `// remark ${where}`, number: row.number });
      if (kind === 'rename') rows = rows.with(at, { ...row, text: row.text.replace(/\b[a-z]+[A-Z]\w+/, '$&Anew') });
      // Whole statements only: half of one could open a string or a comment around the citation.
      if (kind === 'delete' && /^[^`/*{}]*;$/.test(row.text)) rows = rows.toSpliced(at, 1);
    }
    const start = rows.findIndex((row) => !isOutside(row)) + 1;
    const found = judge(document.file, document, rows.map(({ text }) => text).join('\n'), `${first}-${last}`);
    expect(found, `${document.lines.slice(first - 1, last).join('\n')}`).toMatchObject({
      verdict: start === first ? 'unchanged' : 'moved',
      lines: [start, start + last - first],
    });
  });
  await fc.assert(property, SEEDED);
});

test('a file parses the same from its earlier version as from scratch', async () => {
  const property = fc.property(citations, fc.nat(), ({ document, first, last }, name) => {
    const text = document.lines.toSpliced(first - 1, last - first, '// cut').join('\n');
    definitionsOf(documentOf(document.file, document.text));
    expect(definitionsOf(documentOf(document.file, text))).toEqual(
      definitionsOf(documentOf(`${name}-${first}-${document.file}`, text)),
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 4 });
});
