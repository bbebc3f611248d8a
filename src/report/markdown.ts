import { blocks, bullets, code, plain } from '../markdown.ts';
import { differs, failed, type NoteReport, type Report } from '../verify/report.ts';
import { OUTCOMES, summaryLine, withOutcome } from './describe.ts';
import { changeBlocks, type Detail, fitted, nearbyBlocks, sourceLine, suspectSentences } from './evidence.ts';

const hasEvidence = ({ sources }: NoteReport) => sources.some((source) => differs(source) || source.nearby.length);

function noteSection(note: NoteReport, detail: Detail): string {
  return blocks(
    `### ${code(note.file, 300)}`,
    note.summary && `> ${plain(note.summary)}`,
    note.reason && plain(note.reason),
    suspectSentences(note, detail),
    note.sources
      .filter(differs)
      .slice(0, detail.items)
      .map((source) => changeBlocks(source, detail)),
    note.sources.flatMap((source) => nearbyBlocks(source, detail)),
    bullets(note.sources.filter(failed).map(sourceLine), detail.items),
  );
}

function noteItem(note: NoteReport): string {
  const failures = note.sources.filter(failed).slice(0, 10);
  const reason = failures.length
    ? failures.map((source) => `\n  - ${sourceLine(source)}`).join('')
    : note.reason && `: ${plain(note.reason)}`;
  return `${code(note.file, 300)}${reason ?? ''}`;
}

export function renderMarkdown(report: Report, most = Number.POSITIVE_INFINITY): string {
  return fitted(most, (detail) => {
    const sections = OUTCOMES.map((outcome) => {
      const notes = withOutcome(report, outcome);
      const shown = notes.filter(hasEvidence).slice(0, detail.items);
      const listed = notes.filter((note) => !shown.includes(note));
      const title = `## ${outcome[0]?.toUpperCase()}${outcome.slice(1)} (${notes.length})`;
      return (
        notes.length > 0 &&
        blocks(
          title,
          bullets(listed.map(noteItem), detail.items),
          shown.map((note) => noteSection(note, detail)),
        )
      );
    });
    return `${blocks('# Source verification', `${summaryLine(report)}.`, sections)}\n`;
  });
}
