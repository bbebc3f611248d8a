// How each language writes comments and strings. Those of one line count too, since they hide what they hold.
import { familyOf } from './languages.ts';
import type { Source } from './trees.ts';

/** Regular expressions. Each that spans lines also matches up to the text's end, so that none is tried twice. */
export interface Delimiters {
  comments: string[];
  strings: string[];
}

const { raw } = String;
const END = '(?![^])';
const DEEPEST_NESTING = 4;

const until = (closing: string) => `[^]*?(?:${closing}|${END})`;
const block = (open: string, close = open) => RegExp.escape(open) + until(RegExp.escape(close));
const restOfLine = (opening: string) => raw`${opening}[^\n]*`;
/** With backslash escapes. */
const quoted = (quote: string) => raw`${quote}(?:[^${quote[0]}\\]+|\\[^]|[^])*?(?:${quote}|${END})`;
const onOneLine = (quote: string) => raw`(?<!\\)${quote}[^${quote}\\\n]*(?:\\.[^${quote}\\\n]*)*${quote}`;
const heredoc = (opening: string) =>
  raw`${opening}["'\\]?(?<tag>[A-Za-z_]\w*)[^\n]*${until(raw`\n[ \t]*\k<tag>(?=[ \t]*$|[;,)])`)}`;

function nested(open: string, close: string, depth = DEEPEST_NESTING): string {
  if (!depth) return block(open, close);
  return raw`${RegExp.escape(open)}(?:[\w\s]+|${nested(open, close, depth - 1)}|[^])*?(?:${RegExp.escape(close)}|${END})`;
}

const SLASHES = restOfLine('//');
const HASH = restOfLine(raw`(?<![^\s;])#`);
const DASHES = restOfLine('--');
/** Not the end of a glob such as `src/*`. */
const STARS = raw`(?<![\w*.])${block('/*', '*/')}`;
const NESTED_STARS = nested('/*', '*/');
const MARKUP = block('<!--', '-->');
const QUOTES = [onOneLine('"'), onOneLine("'")];
/** Where an apostrophe is also part of a name, only one character stands between two. */
const CHARACTER = raw`'(?:[^'\\\n]|\\.)'`;
const TRIPLES = [quoted('"""'), quoted("'''")];
const REGEX = raw`(?<=[(,=:&|?] ?)/(?:[^/\\\n]|\\.){1,500}/`;
const SCRIPT = [...QUOTES, quoted('`'), REGEX];
const TEMPLATES = [block('{# ', '#}'), block('{#\n', '#}'), block('{#-', '#}'), block('{{!--', '--}}')];
const PAGES = [MARKUP, block('@*', '*@'), block('<%--', '--%>'), STARS, raw`(?<!\S)${SLASHES}`];
const longBrackets = (name: string) => raw`\[(?<${name}>=*)\[${until(raw`\]\k<${name}>\]`)}`;

/** By a grammar's name, an extension, or the interpreter in a script's first line. */
const TABLE: Record<string, Partial<Delimiters>> = {
  'c c_sharp m mm cu cuh inl ipp ino glsl hlsl metal': { comments: [SLASHES, STARS], strings: QUOTES },
  'java json proto thrift sol v sv groovy gradle jsonnet json5 css scss less': {
    comments: [SLASHES, STARS],
    strings: [...TRIPLES, ...QUOTES],
  },
  'javascript node': { comments: [SLASHES, STARS], strings: SCRIPT },
  go: { comments: [SLASHES, STARS], strings: [...QUOTES, block('`')] },
  'rust kotlin swift scala sc sbt wgsl': {
    comments: [SLASHES, NESTED_STARS],
    strings: [block('"""'), onOneLine('"'), CHARACTER],
  },
  dart: { comments: [SLASHES, NESTED_STARS], strings: [...TRIPLES, ...QUOTES] },
  php: { comments: [SLASHES, HASH, STARS, MARKUP], strings: [heredoc('<<<'), ...QUOTES] },
  'tf tfvars hcl': { comments: [SLASHES, HASH, STARS], strings: [heredoc('<<-?'), onOneLine('"')] },
  nix: { comments: [HASH, STARS], strings: [quoted('"'), `''${until(raw`(?<!')''(?![$'\\])`)}`] },
  'sql psql pgsql': { comments: [DASHES, NESTED_STARS], strings: [block("'"), block('"')] },
  lua: { comments: [`--${longBrackets('level')}`, DASHES], strings: [longBrackets('equals'), ...QUOTES] },
  'hs elm purs': { comments: [nested('{-', '-}'), DASHES], strings: [block('"""'), onOneLine('"'), CHARACTER] },
  'ml mli fs fsi fsx': { comments: [raw`\(\*\)`, nested('(*', '*)')], strings: [quoted('"'), CHARACTER] },
  'python pyx bzl bazel star gd toml ex exs graphql gql': { comments: [HASH], strings: [...TRIPLES, ...QUOTES] },
  jl: { comments: [nested('#=', '=#'), HASH], strings: [quoted('"""'), onOneLine('"'), CHARACTER] },
  'sh bash zsh ksh bats dockerfile': {
    comments: [HASH],
    // `: '…'` is how a shell script has a comment of several lines.
    strings: [heredoc('(?<!<)<<-? ?'), raw`(?<=^[ \t]{0,80}: )(?:${block("'")}|${quoted('"')})`, ...QUOTES],
  },
  'ruby perl pl pm': {
    comments: [`^=[a-z]${until(raw`^=(?:end|cut)\b`)}`, HASH],
    strings: [heredoc('<<[-~]?'), ...QUOTES],
  },
  'ps1 psm1 psd1': {
    comments: [block('<#', '#>'), HASH],
    strings: [block('@"\n', '\n"@'), block("@'\n", "\n'@"), ...QUOTES],
  },
  cmake: { comments: [`#${longBrackets('level')}`, HASH], strings: [quoted('"')] },
  'vue svelte astro html htm cshtml razor jsp erb': { comments: PAGES, strings: SCRIPT },
  'j2 jinja jinja2 twig njk hbs': { comments: [MARKUP, ...TEMPLATES] },
  'xml xsd xsl xslt xaml svg plist csproj props targets markdown': { comments: [MARKUP] },
};

/** In any other file, only the commonest two count, and only where they start a line. */
const UNKNOWN = { comments: [raw`^[ \t]*(?:/\*+(?=\s)${until(raw`(?<=[\s*])\*/`)}|${MARKUP})`] };

const BY_NAME = new Map(Object.entries(TABLE).flatMap(([names, row]) => names.split(' ').map((name) => [name, row])));

export function delimitersOf({ file, lines }: Source): Delimiters {
  const interpreter = /^#!\s*\S*?(?:\/env +(?:-S +)?|\/)([a-z]+)[\d.]*(?: |$)/.exec(lines[0]?.slice(0, 200) ?? '')?.[1];
  return { comments: [], strings: [], ...(BY_NAME.get(familyOf(file)) ?? BY_NAME.get(interpreter ?? '') ?? UNKNOWN) };
}
