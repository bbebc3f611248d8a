/** Matches `text` as it is, but not as a part of a longer word. */
export function wordPattern(text: string): RegExp {
  const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`${/^\w/.test(text) ? '\\b' : ''}${literal}${/\w$/.test(text) ? '\\b' : ''}`);
}
