// The grammars leave a macro's body as one piece of text. The preprocessor reads it as tokens, and so does this.

const TOKEN = new RegExp(
  [
    /\w*R"(?<tag>[^\s()]{0,16})\([\s\S]*?(?:\)\k<tag>"\w*|$)/,
    /\.?\d(?:[eEpP][+-]|[\w.'])*/,
    /\w*(?<quote>["'])(?:\\[\s\S]|[^\\])*?(?:\k<quote>\w*|\\?$)/,
    /[\w$\u0080-\uFFFF]+/,
    // A line that is continued with no space on either side joins two tokens.
    /(?<=\S)\\\n(?=\S)/,
    /(?<layout>\\\n|\s+)/,
    /\.\.\.|<=>|->\*?|\.\*|(?:<<|>>|[-+*/%^&|!=<>])=|(?<twice>[-+&|<>:#/])\k<twice>|\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** The tokens on each line of a macro's body, marked so that they never equal code outside one. */
export function macroTokens(body: string): string[][] {
  const lines: string[][] = [[]];
  for (const { 0: token, groups } of body.matchAll(TOKEN)) {
    for (const [i, part] of token.split('\n').entries()) {
      if (i) lines.push([]);
      if (!groups?.layout) lines.at(-1)?.push(`\0\\${part}`);
    }
  }
  return lines;
}

/** Whether text between two tokens of a directive is only space, once its lines are joined. */
export const isContinuedSpace = (gap: string) => /^\s+$/.test(gap.replaceAll('\\\n', ''));
