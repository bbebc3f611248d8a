// Real formatters over real files: every function holds, by name and by its lines.
import { execFileSync } from 'node:child_process';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { definitionsOf } from '../../src/compare/symbols.ts';
import { corpus } from '../support/corpus.mjs';
import { HOLDS } from '../support/harness.mjs';
import { lacking } from '../support/play.mjs';
import { documentOf, judge } from '../support/texts.mjs';

const through =
  (program, ...args) =>
  (input) =>
    execFileSync(program, args, { input, encoding: 'utf8' });
const prettier = (parser) => (text) =>
  format(text, { parser, printWidth: 60, semi: false, useTabs: true, arrowParens: 'avoid', trailingComma: 'none' });
// Go's own files are formatted already, so their layout is spoilt first.
const untidyGo = (text) =>
  text.includes('`') ? text : text.replace(/^\t+/gm, ' ').replace(/^([^"'/\n]*) := /gm, '$1:=');

const FORMATTERS = [
  ['Prettier', 'ts', [], prettier('typescript')],
  ['Prettier', 'js', [], prettier('babel')],
  ['ruff', 'py', ['ruff', 'python3'], through('ruff', 'format', '--isolated', '--line-length=70', '-')],
  ['rustfmt', 'rs', ['rustfmt'], through('rustfmt', '--edition=2021', '--config=max_width=60')],
  ['gofmt', 'go', ['gofmt', 'go'], through('gofmt'), untidyGo],
];

for (const [name, extension, needs, formatter, spoil = (text) => text] of FORMATTERS) {
  test.skipIf(lacking(...needs))(
    `${name} on .${extension} files raises a false alarm for at most 1% of the functions`,
    async () => {
      const file = `sample.${extension}`;
      const verdicts = [];
      for (const text of corpus[extension](25).map(spoil)) {
        const [before, after] = [documentOf(file, text), documentOf(file, await formatter(text))];
        for (const { path, span } of definitionsOf(before).filter(({ kind, local }) => kind === 'function' && !local)) {
          for (const selector of [path.join('.'), span.join('-')])
            verdicts.push({ selector, ...judge(file, before, after, selector) });
        }
      }
      const alarms = verdicts.filter(({ verdict }) => !HOLDS.includes(verdict));
      expect(verdicts.filter(({ verdict }) => verdict === 'reformatted').length).toBeGreaterThan(verdicts.length / 3);
      expect(alarms.length, alarms.map(({ selector, diff }) => `${selector}\n${diff}`).join('\n')).toBeLessThanOrEqual(
        verdicts.length / 100,
      );
    },
  );
}
