// A published note repeats its frontmatter in a status line and a `## Sources` list. These follow an edit.
import { code } from '../markdown.ts';
import type { Source } from './note.ts';
import type { Splice } from './splice.ts';

type Values = Pick<Source, 'url' | 'commit' | 'path' | 'date'>;

interface Repeated {
  status?: string;
  lastVerified?: string;
  /** Every source, edited or not, so that each claims its own line of the list. */
  sources: { before: Values; after: Values }[];
}

const STATUS_LINE = /^(?:[\w ]+: [^·]*· )*Status: [\w -]+(?: ·|$)/;

function listItem(line: string, { before, after }: Repeated['sources'][number]): string | undefined {
  const linkEnd = `](${before.url})`;
  const at = line.indexOf(linkEnd);
  const spans = (['commit', 'path'] as const).flatMap((key) => {
    const old = before[key];
    return old ? [[`\`${old}\``, after[key] === old ? `\`${old}\`` : code(after[key] ?? old)] as const] : [];
  });
  let tail = line.slice(at + linkEnd.length);
  if (at < 0 || !spans.every(([old]) => tail.includes(old))) return undefined;
  for (const [old, fresh] of spans) tail = tail.replace(old, () => fresh);
  if (after.date !== before.date) tail = tail.replace(/(?<=, )\d{4}-\d\d-\d\d(?:T\S+)?(?=\s*$)/, after.date ?? '$&');
  return `${line.slice(0, at)}](${after.url})${tail}`;
}

export function followInBody(text: string, bodyStart: number, { status, lastVerified, sources }: Repeated): Splice[] {
  const unclaimed = new Set(sources);
  let section = '';
  let fenced = false;
  let statusLineSeen = false;

  function rewritten(line: string): string {
    if (/^(```|~~~)/.test(line)) fenced = !fenced;
    if (fenced) return line;
    if (/^##+ /.test(line)) section = line.trim();
    if (!section && !statusLineSeen && line.includes(' · ') && STATUS_LINE.test(line.trimEnd())) {
      statusLineSeen = true;
      return line
        .replace(/(?<=(?:^|· )Status: )[\w -]*\w/, (old) => status ?? old)
        .replace(/(?<=· Last verified: )[^\s·]+/, (old) => lastVerified ?? old);
    }
    if (section !== '## Sources' || !/^[-*] /.test(line)) return line;
    for (const source of unclaimed) {
      const item = listItem(line, source);
      if (item !== undefined && unclaimed.delete(source)) return item;
    }
    return line;
  }

  return Array.from(text.slice(bodyStart).matchAll(/[^\r\n]+/g)).flatMap(({ 0: line, index }) => {
    const fresh = rewritten(line);
    return fresh === line ? [] : [{ start: bodyStart + index, end: bodyStart + index + line.length, text: fresh }];
  });
}
