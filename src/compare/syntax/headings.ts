import type { Node } from 'web-tree-sitter';
import type { Definition } from './definitions.ts';
import type { Language } from './languages.ts';

/** Each heading's section runs to the next heading that is no deeper. */
export function findHeadings(root: Node, { roles }: Language, lines: string[]): Definition[] {
  const types = [...roles].filter(([, role]) => role === 'headings').map(([type]) => type);
  const sections: Definition[] = [];
  const open: { level: number; section: Definition }[] = [];

  function closeFrom(level: number, lastLine: number): void {
    let last = lastLine;
    while (last > 0 && !lines[last - 1]?.trim()) last--;
    for (let top = open.at(-1); top && top.level >= level; top = open.at(-1)) {
      top.section.span[1] = Math.max(last, top.section.line);
      open.pop();
    }
  }

  for (const heading of root.descendantsOfType(types)) {
    const level = Number(heading.children.map((child) => /_h(\d)_/.exec(child.type)?.[1]).find(Boolean));
    const text = heading.childForFieldName('heading_content')?.text ?? '';
    const name = text.replace(/\s+/g, ' ').trim().replace(/ #+$/, '');
    const line = heading.startPosition.row + 1;
    closeFrom(level, line - 1);
    const path = [...(open.at(-1)?.section.path ?? []), name];
    const section: Definition = { path, name, kind: 'section', span: [line, line], line, local: false };
    sections.push(section);
    open.push({ level, section });
  }
  closeFrom(0, lines.length);
  return sections;
}
