/** Matches `text` as it is, but not as a part of a longer word. */
export function wordPattern(text: string): RegExp {
  return new RegExp(`${/^\w/.test(text) ? '\\b' : ''}${RegExp.escape(text)}${/\w$/.test(text) ? '\\b' : ''}`);
}

/** Text as word processors and old editors leave it, made fit for YAML. Every offset stays the same. */
export function plainSpacing(text: string): string {
  return text
    .replace(/\r(?!\n)/g, '\n')
    .replace(/^[ \u00A0]*(?:-[ \u00A0]+)?(?:[\w-]+:[ \u00A0]+)?/gm, (lead) => lead.replaceAll('\u00A0', ' '));
}

export function isHttp(text: string): boolean {
  return /^https?:\/\//i.test(text);
}
