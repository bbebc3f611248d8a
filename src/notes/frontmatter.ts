import matter from 'gray-matter';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from 'yaml';
import { LIMITS } from '../limits.ts';
import { plainSpacing } from '../words.ts';
import { NoteError } from './note.ts';
import { applySplices, lineFinder, type Splice } from './splice.ts';

/** A scalar of the frontmatter, and the stretch of the note that writes it. */
export interface Field {
  /** Nothing, for a key with an empty value. */
  value?: string;
  start: number;
  end: number;
  /** Inside `{…}` or `[…]`, where commas and brackets need quotes. */
  inFlow: boolean;
}

const NOTE_KEYS = ['id', 'title', 'summary', 'status', 'lastVerified', 'last-updated'] as const;
const SOURCE_KEYS = ['url', 'commit', 'path', 'title', 'date'] as const;
type Fields<Keys extends readonly string[]> = Partial<Record<Keys[number], Field>>;

export interface Frontmatter {
  fields: Fields<typeof NOTE_KEYS>;
  sources: (Fields<typeof SOURCE_KEYS> & { line: number })[];
  /** Where a missing key goes, and how keys are written there. */
  append: { at: number; indent: string; flow: boolean };
  bodyStart: number;
}

const SOURCES_KEY = /(^[^\S\n]*|[{,][^\S\n]*)["']?sources["']?[^\S\n]*:/im;
const ONE_LINE_VALUE = /^(?<key> *(?:- +)?[\w-]+: +)(?<value>\S.*)/;
// gray-matter only finds the block. Its own engines run JavaScript and turn hashes into numbers.
const unparsed = () => ({});
const ENGINES = { yaml: unparsed, json: unparsed, javascript: unparsed };

const parseYaml = (text: string) => parseDocument(text, { schema: 'failsafe', prettyErrors: false });

/** The YAML between the dashes, if it has a `sources` key. */
function findBlock(text: string): { yaml: string; start: number } | undefined {
  const opening = /^(?<above>\s*)---[ \t]*(?:ya?ml[ \t]*)?\r?\n/i.exec(text);
  if (!opening) return undefined;
  const dashes = opening.groups?.above?.length ?? 0;
  const start = opening[0].length - 1;
  // gray-matter takes quadratic time over a run of blank lines, so it is shown them filled in.
  const filled = text.slice(start).replace(/\n\s{40,}/g, (run) => `\n${'x'.repeat(run.length - 2)}${run.at(-1)}`);
  const { length } = matter(`---${filled}`, { engines: ENGINES }).matter;
  const yaml = text.slice(start, start + length + 1);
  if (!SOURCES_KEY.test(yaml.replace(/[^\S\n]+/g, ' '))) return undefined;
  if (length === filled.length) throw new NoteError(lineFinder(text)(dashes), 'the frontmatter has no closing ---');
  return { yaml, start };
}

/**
 * Parses YAML in which some one-line plain values are not valid, such as `summary: a: b`.
 * Each is masked with as many letters, so offsets stay right, and is then read from the original text.
 */
function parseLeniently(yaml: string): { document: Document; masked: Set<number> } {
  const masked = new Set<number>();
  let text = yaml;
  for (let round = 0; ; round++) {
    const document = parseYaml(text);
    const lineStarts = new Set(document.errors.map((error) => text.lastIndexOf('\n', error.pos[0] - 1) + 1));
    const masks = [...lineStarts].flatMap((lineStart): Splice[] => {
      const { key = '', value: raw } = ONE_LINE_VALUE.exec(text.slice(lineStart))?.groups ?? {};
      const value = raw?.trimEnd();
      if (!value || /^("[^"]*|'[^']*)$/.test(value) || !parseYaml(`key: ${value}`).errors.length) return [];
      const start = lineStart + key.length;
      return [{ start, end: start + value.length, text: 'x'.repeat(value.length) }];
    });
    // One fault can hide the next, so this repeats, but not once for each line of a huge note.
    if (!masks.length || round === 20) return { document, masked };
    for (const mask of masks) masked.add(mask.start);
    text = applySplices(text, masks);
  }
}

/** Nothing for Markdown that is no note. Throws a `NoteError` for a note that cannot be read. */
export function readFrontmatter(original: string): Frontmatter | undefined {
  const text = plainSpacing(original);
  const block = findBlock(text);
  if (!block) return undefined;
  const { yaml, start: base } = block;
  const lineOf = lineFinder(text.slice(0, base + yaml.length));
  const lineAt = (offset = 0) => lineOf(base + offset);
  if (lineAt(yaml.length) > LIMITS.frontmatterLines) {
    throw new NoteError(1, `the frontmatter is over the limit of ${LIMITS.frontmatterLines} lines`);
  }
  const { document, masked } = parseLeniently(yaml);
  const [error] = document.errors;
  if (error) throw new NoteError(lineAt(error.pos[0]), `not valid YAML: ${error.message}`);

  const fail = (node: unknown, cause: string) => new NoteError(lineAt(isNode(node) ? node.range?.[0] : 0), cause);
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const entry = (map: YAMLMap, key: string) =>
    map.items.find((pair) => isScalar(pair.key) && String(pair.key.value).toLowerCase() === key.toLowerCase());

  function field(node: Node, key: string, inFlow = false): Field {
    const [start = 0, rawEnd = 0] = node.range ?? [];
    const written = yaml.slice(start, rawEnd).trimEnd();
    const place = { start: base + start, end: base + start + written.length, inFlow };
    const target = resolved(node);
    if (masked.has(start) || !target) return { ...place, value: written };
    // `title: [Draft]` is a list to YAML, but these two are only ever shown.
    if (!isScalar(target) && (key === 'title' || key === 'summary')) return { ...place, value: written };
    if (!isScalar(target)) throw fail(node, `${key} must be one value, not a list or a mapping`);
    const value = String(target.value ?? '').trim();
    const empty = !value || (target.type === 'PLAIN' && /^(null|~)$/i.test(value));
    return { ...place, value: empty ? undefined : value };
  }

  function fields<Keys extends readonly string[]>(map: YAMLMap, keys: Keys): Fields<Keys> {
    const merge = entry(map, '<<');
    if (merge) throw fail(merge.key, 'merge keys (<<) cannot be edited in place; write the values out');
    const found: Fields<Keys> = {};
    for (const key of keys) {
      const node = entry(map, key)?.value;
      if (isNode(node)) found[key as Keys[number]] = field(node, key, map.flow);
    }
    return found;
  }

  const top = document.contents;
  const listed = isMap(top) ? entry(top, 'sources') : undefined;
  if (!isMap(top)) throw fail(top, 'the frontmatter must be a mapping of keys');
  if (!listed) return undefined;
  const list = resolved(listed.value);
  if (!isSeq(list) && !(isScalar(list) && !field(list, 'sources').value)) {
    throw fail(listed.key, 'sources must be a list, with each item starting "- url: …"');
  }
  const sources = (isSeq(list) ? list.items : []).map((item) => {
    const source = resolved(item);
    const line = lineAt(isNode(item) ? item.range?.[0] : 0);
    if (isScalar(source)) return { url: field(source, 'url', isSeq(list) && list.flow), line };
    if (!isMap(source)) throw fail(item, 'a source must be a mapping with a url');
    return { ...fields(source, SOURCE_KEYS), line };
  });

  const [topStart = 0] = top.range ?? [];
  const append = top.flow
    ? { at: base + topStart + 1, indent: '', flow: true }
    : { at: base + yaml.length, indent: yaml.slice(yaml.lastIndexOf('\n', topStart) + 1, topStart), flow: false };
  return { fields: fields(top, NOTE_KEYS), sources, append, bodyStart: base + yaml.length };
}
