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
const ESCAPE = raw`\\[^]`;
const DEEPEST_NESTING = 4;

const until = (closing: string) => `[^]*?(?:${closing}|${END})`;
const block = (open: string, close = open) => RegExp.escape(open) + until(RegExp.escape(close));
const restOfLine = (opening: string) => raw`${opening}[^\n]*`;
const onOneLine = (quote: string) => raw`(?<!\\)${quote}[^${quote}\\\n]*(?:\\.[^${quote}\\\n]*)*${quote}`;
const heredoc = (opening: string) =>
  raw`${opening}["'\\]?(?<tag>[A-Za-z_]\w*)[^\n]*${until(raw`\n[ \t]*\k<tag>(?=[ \t]*$|[;,)])`)}`;

/** From `open` to the first `close` that is in none of `inner`. Those start with one of `starts`, or a backslash. */
function enclosed(open: string, close: string, inner: string[], starts = ''): string {
  const plain = raw`[^\\${RegExp.escape(close.charAt(0) + starts)}]+`;
  return `${RegExp.escape(open)}(?:${[plain, ...inner, '[^]'].join('|')})*?(?:${RegExp.escape(close)}|${END})`;
}

/** With backslash escapes. */
const quoted = (quote: string) => enclosed(quote, quote, [ESCAPE]);

function nested(open: string, close: string, inner: string[] = [], depth = DEEPEST_NESTING): string {
  return enclosed(open, close, depth ? [...inner, nested(open, close, inner, depth - 1)] : inner, open.charAt(0));
}

/** A command inside double quotes has quotes of its own. */
function shellQuoted(depth = DEEPEST_NESTING): string {
  const commands = depth ? [enclosed('$(', ')', [ESCAPE, block("'"), shellQuoted(depth - 1)], `"'`)] : [];
  return enclosed('"', '"', [ESCAPE, ...commands], '$');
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
const REGEX = raw`(?=/)(?<=(?:[(,=:&|?~![]|\breturn)\s{0,80})/(?:[^/\\\n]|\\.){1,500}/`;
const SCRIPT = [...QUOTES, quoted('`'), REGEX];
/** Where quotes are also in patterns and prose, one spans lines only if it stands where a value starts. */
const VALUES = ['"', "'"].map(
  (quote) =>
    raw`(?=${quote})(?<=(?:[=(,[]|=>|\*/|\s[.?:]|\b(?:echo|print|say|return|die|eval))\s{0,80})${quoted(quote)}`,
);
const PERL_BRACKETS = ['{}', '()', '[]'].map(([open = '', close = '']) => nested(open, close, [ESCAPE])).join('|');
const PERL_MARKS = ['/', '|', '!', '~', '#'].map(quoted).join('|');
const PERL_QUOTE = raw`(?<![\w$@%&>\\/:-])(?:q[qwrx]?|[ms])(?: ?(?:${PERL_BRACKETS})|${PERL_MARKS})`;
const SHELL_HEREDOC = heredoc('(?<!<)<<-? ?');
const TEMPLATES = [block('{# ', '#}'), block('{#\n', '#}'), block('{#-', '#}'), block('{{!--', '--}}')];
const PAGES = [MARKUP, block('@*', '*@'), block('<%--', '--%>'), STARS, raw`(?<!\S)${SLASHES}`];
const longBrackets = (name: string) => raw`\[(?<${name}>=*)\[${until(raw`\]\k<${name}>\]`)}`;

/** By a grammar's name, an extension, or the interpreter in a script's first line. */
const TABLE: Record<string, Partial<Delimiters>> = {
  'c m mm cu cuh inl ipp ino glsl hlsl metal': {
    comments: [SLASHES, STARS],
    strings: [raw`R"(?<tag>[^\s()\\"]{0,16})\(${until(raw`\)\k<tag>"`)}`, ...QUOTES],
  },
  c_sharp: { comments: [SLASHES, STARS], strings: [raw`@\$?"(?:[^"]+|"")*(?:"|${END})`, block('"""'), ...QUOTES] },
  'java json proto thrift sol v sv groovy gradle jsonnet json5 css scss less': {
    comments: [SLASHES, STARS],
    strings: [...TRIPLES, ...QUOTES],
  },
  'javascript node': { comments: [SLASHES, STARS], strings: SCRIPT },
  go: { comments: [SLASHES, STARS], strings: [...QUOTES, block('`')] },
  rust: {
    comments: [SLASHES, NESTED_STARS],
    strings: [raw`\b[bc]?r(?<hashes>#{0,255})"${until(raw`"\k<hashes>`)}`, quoted('"'), CHARACTER],
  },
  'kotlin swift scala sc sbt wgsl': {
    comments: [SLASHES, NESTED_STARS],
    strings: [block('"""'), onOneLine('"'), CHARACTER],
  },
  dart: { comments: [SLASHES, NESTED_STARS], strings: [...TRIPLES, ...QUOTES] },
  php: { comments: [SLASHES, HASH, STARS, MARKUP], strings: [heredoc('<<< ?'), ...VALUES, ...QUOTES] },
  'tf tfvars hcl': { comments: [SLASHES, HASH, STARS], strings: [heredoc('<<-?'), onOneLine('"')] },
  nix: { comments: [HASH, STARS], strings: [quoted('"'), `''${until(raw`(?<!')''(?![$'\\])`)}`] },
  'sql psql pgsql': { comments: [DASHES, NESTED_STARS], strings: [block("'"), block('"')] },
  lua: { comments: [`--${longBrackets('level')}`, DASHES], strings: [longBrackets('equals'), ...QUOTES] },
  'hs elm purs': { comments: [nested('{-', '-}'), DASHES], strings: [block('"""'), onOneLine('"'), CHARACTER] },
  'ml mli fs fsi fsx': { comments: [raw`\(\*\)`, nested('(*', '*)')], strings: [quoted('"'), CHARACTER] },
  'python pyx bzl bazel star gd toml ex exs graphql gql': { comments: [HASH], strings: [...TRIPLES, ...QUOTES] },
  jl: { comments: [nested('#=', '=#'), HASH], strings: [quoted('"""'), onOneLine('"'), CHARACTER] },
  'sh bash zsh ksh bats': {
    comments: [HASH],
    strings: [SHELL_HEREDOC, ESCAPE, raw`\$${quoted("'")}`, block("'"), shellQuoted()],
  },
  dockerfile: { comments: [HASH], strings: [SHELL_HEREDOC, ...QUOTES] },
  ruby: { comments: [`^=begin${until('^=end')}`, HASH], strings: [heredoc('<<[-~]?'), ...VALUES, ...QUOTES] },
  'perl pl pm t': {
    comments: [`^=[a-z]${until(raw`^=cut\b`)}`, HASH],
    strings: [heredoc(`<<~?(?: (?=["']))?`), ESCAPE, raw`\$["']`, PERL_QUOTE, REGEX, ...VALUES, ...QUOTES],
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
