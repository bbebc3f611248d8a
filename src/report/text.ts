import picocolors from 'picocolors';
import { counted, oneLine, printable } from '../markdown.ts';
import { differs, failed, holds, type NoteReport, type Report, type SourceReport } from '../verify/report.ts';
import { isHttp } from '../words.ts';
import {
  citedPath,
  isProblem,
  newPath,
  OUTCOMES,
  repositoryName,
  short,
  summaryLine,
  versionLinks,
  withOutcome,
} from './describe.ts';

export interface TextOptions {
  color: boolean;
  /** The notes were named: show every source, with its evidence. */
  detailed: boolean;
  /** The files have been edited already, so `update` is not the next step. */
  updated?: boolean;
}

type Colors = ReturnType<typeof picocolors.createColors>;

const indented = (lines: string[], by: number) => lines.map((line) => (line ? ' '.repeat(by) + line : line));
const isLink = ({ file }: NoteReport) => isHttp(file);

export function shellWord(word: string): string {
  const line = oneLine(word).replace(/^-/, './-');
  return /^[\w./@+-]+$/.test(line) ? line : `'${line.replaceAll("'", "'\\''")}'`;
}

function diffLines(diff: string, colors: Colors): string[] {
  const paints: Record<string, (text: string) => string> = { '+': colors.green, '-': colors.red, '@': colors.cyan };
  return printable(diff)
    .split('\n')
    .map((line) => paints[line[0] ?? '']?.(line) ?? line);
}

function evidence(source: SourceReport, colors: Colors): string[] {
  return [
    ...(source.lostSentences ?? []).map((sentence) => `${colors.yellow('probably wrong now:')} ${oneLine(sentence)}`),
    ...(source.lostQuotes.length ? [`no longer in the code: ${oneLine(source.lostQuotes.join('  ·  '))}`] : []),
    ...source.targets.flatMap(({ diff }) => (diff && differs(source) ? diffLines(diff, colors) : [])),
    ...source.commits.map(
      ({ sha, date, subject }) => `${colors.yellow(short(sha))} ${colors.dim(date)} ${oneLine(subject, 200)}`,
    ),
    ...source.nearby.flatMap(({ symbol, diff }) => [
      `${colors.yellow('changed nearby:')} ${oneLine(symbol)}`,
      ...diffLines(diff, colors),
    ]),
  ];
}

function sourceLines(source: SourceReport, note: NoteReport, detailed: boolean, colors: Colors): string[] {
  const paint = differs(source)
    ? colors.red
    : failed(source)
      ? colors.yellow
      : holds(source)
        ? colors.green
        : colors.dim;
  const [path, now] = [citedPath(source), newPath(source)];
  const what = path ? `${repositoryName(source)} ${path}${now ? ` → ${now}` : ''}` : source.url;
  const remarks = [
    isLink(note) ? '' : `line ${source.line}`,
    source.atLatest && `${source.atLatest} at the latest commit`,
  ].filter(Boolean);
  const places = isLink(note) ? source.targets.flatMap((target) => versionLinks(source, target).latest ?? []) : [];
  const nearby = source.nearby.length
    ? [`changed nearby: ${oneLine(source.nearby.map(({ symbol }) => symbol).join(', '))}`]
    : [];
  return [
    `${paint(source.verdict.padEnd(11))} ${oneLine(what, 300)}${remarks.length ? colors.dim(` (${remarks.join(', ')})`) : ''}`,
    ...indented(
      [
        ...(source.reason ? [oneLine(source.reason)] : []),
        ...places.map((url) => `now at ${url}`),
        ...(detailed ? evidence(source, colors) : nearby),
      ],
      4,
    ),
  ];
}

function noteLines(note: NoteReport, detailed: boolean, colors: Colors): string[] {
  const paint = { stale: colors.red, blocked: colors.yellow, skipped: colors.dim, verified: colors.green }[
    note.outcome
  ];
  const shown = note.sources.filter((source) => detailed || isProblem(source) || source.nearby.length);
  if (note.outcome === 'verified' && !shown.length) return [];
  const reason =
    note.reason && !shown.some(({ reason: own }) => own && note.reason?.endsWith(own))
      ? `: ${oneLine(note.reason)}`
      : '';
  return [
    `${colors.bold(paint(note.outcome))} ${colors.bold(oneLine(note.file))}${reason}`,
    ...indented(detailed && note.summary ? [colors.dim(oneLine(note.summary))] : [], 2),
    ...indented(
      shown.flatMap((source) => sourceLines(source, note, detailed, colors)),
      2,
    ),
    ...(shown.length ? [''] : []),
  ];
}

function nextSteps(report: Report, { detailed, updated }: TextOptions): string[] {
  const notes = report.notes.filter((note) => !isLink(note));
  const changed = notes.find(({ sources }) => sources.some(differs));
  const verified = withOutcome({ notes }, 'verified');
  const file = shellWord(changed?.file ?? '');
  const steps: string[] = [];
  if (changed && !detailed) steps.push(`Read what changed: reverify check ${file}`);
  else if (changed?.sources.some((source) => failed(source) || source.verdict === 'gone'))
    steps.push(`Mend the citations by hand, then: reverify check ${file}`);
  else if (changed) steps.push(`If the note still holds: reverify accept ${file}`);
  const names = detailed
    ? verified
        .slice(0, 5)
        .map((note) => ` ${shellWord(note.file)}`)
        .join('')
    : '';
  if (verified.length && !updated)
    steps.push(
      `Renew ${counted(Math.min(verified.length, detailed ? 5 : Number.POSITIVE_INFINITY), 'verified note')}: reverify update${names}`,
    );
  return steps;
}

export function renderText(report: Report, options: TextOptions): string {
  const colors = picocolors.createColors(options.color);
  const notes = OUTCOMES.flatMap((outcome) => withOutcome(report, outcome)).flatMap((note) =>
    noteLines(note, options.detailed, colors),
  );
  const gap = notes.length && notes.at(-1) ? [''] : [];
  return `${[...notes, ...gap, ...nextSteps(report, options), colors.bold(summaryLine(report))].join('\n')}\n`;
}
