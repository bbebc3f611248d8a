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

/** Marks a token so that it never equals code outside a macro. */
export const inMacro = (token: string) => `\0\\${token}`;

/** The tokens on each line of a macro's body. */
export function macroTokens(body: string): string[][] {
  const lines: string[][] = [[]];
  // The grammars leave a line comment in the body. Its words name nothing.
  let inComment = false;
  for (const { 0: token, groups } of body.matchAll(TOKEN)) {
    inComment ||= token === '//';
    for (const [i, part] of token.split('\n').entries()) {
      if (i) lines.push([]);
      if (!groups?.layout) lines.at(-1)?.push(inMacro(inComment ? `//${part}` : part));
    }
  }
  return lines;
}

/** Whether text between two tokens of a directive is only space, once its lines are joined. */
export const isContinuedSpace = (gap: string) => /^\s+$/.test(gap.replaceAll('\\\n', ''));
