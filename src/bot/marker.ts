// The bot's memory: a versioned marker in an HTML comment at the end of each body.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod/mini';

const VERSION = 1;
const MARKER = /^<!-- reverify:v(?<version>\d+) (?<data>[\w+/=]*) -->\r?$/gm;
const texts = z.array(z.string());

const showing = z.object({
  citations: z.string(),
  date: z.string(),
  obstacle: z.optional(z.string()),
  repins: z.array(
    z.object({
      index: z.int(),
      commit: z.string().check(z.regex(/^[0-9a-f]{40}$/)),
      path: z.string(),
      file: z.string(),
      ranges: z.array(z.tuple([z.int(), z.int()])),
    }),
  ),
});

/** How a pull request or an issue ended. `file` is empty for the verified pull request. */
const closure = z.object({
  file: z.string(),
  number: z.int(),
  how: z.enum(['dismissed', 'accepted', 'settled']),
  day: z.string(),
  code: texts,
  head: z.optional(z.string()),
  showing: z.optional(showing),
});

const marker = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('stale'),
    file: z.string(),
    /** The blob id of the note on the base branch. */
    note: z.string(),
    /** The fingerprints of the code that the body shows. */
    code: texts,
    showing,
    phase: z.enum(['asking', 'accepted', 'withdrawn']),
  }),
  z.object({
    kind: z.literal('verified'),
    /** The day that it was last made anew. */
    since: z.string(),
    /** A digest of the edits that the body describes. */
    edits: z.string(),
    withdrawn: z.optional(z.boolean()),
  }),
  z.object({ kind: z.literal('comment'), code: texts }),
  z.object({
    kind: z.literal('dashboard'),
    /** Those that still have an effect. */
    closures: z.array(closure),
    /** For each open pull request with a comment of ours, the fingerprints that it is about. */
    told: z.record(z.string(), texts),
    /** A key for each entry that wants attention, to tell what is new. */
    seen: texts,
  }),
]);

export type Marker = z.infer<typeof marker>;
export type MarkerOf<Kind extends Marker['kind']> = Extract<Marker, { kind: Kind }>;
export type Closure = z.infer<typeof closure>;

export function writeMarker(value: Marker): string {
  // Parsing puts the keys in one order, so that the same memory is always the same text.
  return `<!-- reverify:v${VERSION} ${deflateRawSync(JSON.stringify(marker.parse(value))).toString('base64')} -->`;
}

/** Ours is the last: quoted text above it may imitate one. */
function lastMarker(body: string): RegExpExecArray | undefined {
  return [...body.matchAll(MARKER)].at(-1);
}

export function isFromLaterRelease(body: string): boolean {
  return Number(lastMarker(body)?.groups?.version) > VERSION;
}

export function readMarker<Kind extends Marker['kind']>(
  body: string | undefined,
  kind: Kind,
): MarkerOf<Kind> | undefined {
  const { version, data = '' } = lastMarker(body ?? '')?.groups ?? {};
  try {
    const json = inflateRawSync(Buffer.from(data, 'base64'), { maxOutputLength: 2 ** 23 }).toString();
    const value = marker.parse(JSON.parse(json));
    return Number(version) === VERSION && value.kind === kind ? (value as MarkerOf<Kind>) : undefined;
  } catch {
    return undefined;
  }
}

export function withMarker(body: string, value: Marker): string {
  return `${body.slice(0, lastMarker(body)?.index).trimEnd()}\n\n${writeMarker(value)}`;
}
