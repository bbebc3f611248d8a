import { unique } from '../collections.ts';
import { wordPattern } from '../words.ts';

const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(?<code>(?:[^\n]|\n(?!\n)){1,300}?)(?<!`)\1(?!`)/g;
const MOST_QUOTES = 500;

const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Paragraphs and list items, without fenced code or a published note's list of sources. */
function blocksOf(markdown: string): string[] {
  let fence: string | undefined;
  let inSources = false;
  const lines = markdown.split(/\r\n?|\n/).map((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence || mark) {
      fence = fence && mark?.startsWith(fence) ? undefined : (fence ?? mark);
      return '';
    }
    if (line.startsWith('#')) inSources = /^## Sources\s*$/.test(line);
    return inSources ? '' : line.trim().replace(/^(?:[-*+]|\d+\.|#+) /, '\n');
  });
  return lines.join('\n').split(/\n{2,}/);
}

function spansIn(text: string): string[] {
  return Array.from(text.matchAll(CODE_SPAN), (span) => squeeze(span.groups?.code ?? '')).filter(Boolean);
}

export function quotesIn(markdown: string): string[] {
  return markdown.includes('`') ? unique(blocksOf(markdown).flatMap(spansIn)).slice(0, MOST_QUOTES) : [];
}

/** The sentences that hold any of `quotes` as a code span. */
export function sentencesQuoting(markdown: string, quotes: string[]): string[] {
  const sentences = blocksOf(markdown).flatMap((block) => {
    // A full stop inside a code span ends no sentence.
    const masked = block.replace(CODE_SPAN, (span) => 'X'.repeat(span.length));
    const ends = [...Array.from(masked.matchAll(/[.!?]\s+(?!\p{Ll})/gu), (end) => end.index + 1), block.length];
    return ends.map((end, i) => block.slice(ends[i - 1] ?? 0, end));
  });
  return unique(sentences.filter((sentence) => spansIn(sentence).some((span) => quotes.includes(span))).map(squeeze));
}

/** The quotes that were in the cited code and no longer are. */
export function lostQuotes(quotes: string[], before: string, after: string): string[] {
  const [was, is] = [squeeze(before), squeeze(after)];
  return quotes.filter((quote) => wordPattern(quote).test(was) && !wordPattern(quote).test(is));
}
