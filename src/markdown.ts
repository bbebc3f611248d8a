// Other people's text goes through these on its way into Markdown, and stays text.

const CONTROLS = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069\u2028\u2029]/gu;

/** Shows the characters that would command a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);
}

export function oneLine(text: string, most = Number.POSITIVE_INFINITY): string {
  const line = printable(text.replace(/[\r\n\t]+/g, ' ')).trim();
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

function backticksAround(text: string, least: number): string {
  let length = least;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function code(text: string, most?: number): string {
  const line = oneLine(text, most) || ' ';
  const ticks = backticksAround(line, 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fence(text: string, language = ''): string {
  const ticks = backticksAround(text, 3);
  return `${ticks}${language}\n${printable(text)}\n${ticks}`;
}

/** A zero-width space after each of these marks keeps a forge from seeing a mention, a reference or a link. */
export function defused(text: string): string {
  return text.replace(/[@#!](?=\w)|\bGH-(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, '$&\u200B');
}

/** Prose that keeps its code spans, and in which nothing else is markup. */
export function plain(text: string, most = 600): string {
  return oneLine(text, most)
    .split(/(?<!`)`([^`]+)`(?!`)/)
    .map((piece, i) =>
      i % 2
        ? code(piece)
        : defused(piece)
            .replace(/[\\`*_[\]<>|~$&]|^[-+=#]/g, '\\$&')
            .replace(/^(\d+)([.)]) /, '$1\\$2 '),
    )
    .join('');
}

export function link(label: string, url: string): string {
  return `[${label}](${url})`;
}

export function folded(summary: string, content: string): string {
  return `<details>\n<summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

/** Blocks with a blank line between them; empty ones are left out. */
export function blocks(...parts: (string | false | undefined | (string | false | undefined)[])[]): string {
  return parts.flat().filter(Boolean).join('\n\n');
}

export function bullets(items: string[], most = items.length): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].map((item) => `- ${item}`).join('\n');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
