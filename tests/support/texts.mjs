// Verdicts on two texts, without git.
import { Document } from '../../src/compare/document.ts';
import { focusOn } from '../../src/compare/focus.ts';
import { chooseSighting, sightingsAtHome } from '../../src/compare/follow.ts';
import { judgeAtHome, judgeSearch, linesNow } from '../../src/compare/judge.ts';
import { startParsers } from '../../src/compare/syntax/parser.ts';
import { largestExcerpt, resolveTargets } from '../../src/compare/targets.ts';
import { splitPath } from '../../src/notes/path.ts';
import { nearbyOf } from '../../src/verify/finding.ts';

await startParsers();

export const documentOf = (file, text) => (typeof text === 'string' ? new Document(file, text) : text);

/** With `whole`, both files are parsed in full. */
export function judge(file, before, after, selector, { whole = false } = {}) {
  const path = selector ? `${file}:${selector}` : file;
  const [part] = splitPath(path, (name) => (name === file ? 'file' : undefined));
  const targets = resolveTargets(path, part, documentOf(file, before));
  if (typeof targets === 'string') return { verdict: 'broken', reason: targets };
  const [[target], home] = [targets, documentOf(file, after)];
  const [document, focusedHome] = whole ? [target.document, home] : focusOn(targets, target.document, home);
  const focused = { ...target, document };
  const { judgement, guess } = judgeAtHome(focused, focusedHome);
  const cited = largestExcerpt(target);
  const result =
    judgement ?? judgeSearch(target, { chosen: chooseSighting(cited, sightingsAtHome(cited, home), home), guess });
  return { ...result, kind: target.kind, lines: linesNow(result), nearby: nearbyOf({ target: focused, judgement }) };
}
