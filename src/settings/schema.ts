import * as z from 'zod/mini';

function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  z.globalRegistry.add(schema, { description });
  return schema;
}

const text = () => z.string('must be text').check(z.trim(), z.minLength(1, 'must not be empty'));
const whole = (least: number) => z.int('must be a whole number').check(z.gte(least, `must be ${least} or more`));
const list = <T extends z.ZodMiniType>(item: T) => z.array(item, 'must be a list');
const HOST = /^(https?:\/\/)?[\w.:[\]-]+\/?$/;

export const frozenRuleSchema = z
  .strictObject(
    {
      repository: described(z.optional(text()), 'A repository, as its URL or as owner/name.'),
      note: described(z.optional(text()), "A note's id, or a glob of its file."),
      path: described(z.optional(text()), 'A cited file or folder, or a glob.'),
    },
    'must have repository, note or path',
  )
  .check(z.refine((rule) => Object.keys(rule).length > 0, 'must have repository, note or path'));

/** The one definition of the settings. The JSON Schema in config/ is generated from it. */
export const settingsSchema = z.strictObject(
  {
    notes: described(z.optional(list(text())), 'Globs of notes. Default: all Markdown that git does not ignore.'),
    links: described(z._default(list(text()), []), 'Globs of plain Markdown whose permalinks are citations.'),
    hosts: described(
      z._default(list(text().check(z.regex(HOST, 'must be an origin, such as https://git.example.com'))), []),
      'More origins that may be contacted.',
    ),
    mirrors: described(
      z._default(z.record(z.string(), text(), 'must map URL prefixes to URL prefixes or folders'), {}),
      'URL prefix to another URL prefix or a local folder. The original host is then never contacted.',
    ),
    private: described(z._default(list(text()), []), "Repositories on the notes' own forge that need the token."),
    frozen: described(z._default(list(frozenRuleSchema), []), 'Citations of the past, which are never re-pinned.'),
    changedStatus: described(
      z._default(text().check(z.regex(/^(?!current$)[\w -]+$/, 'must be a word other than "current"')), 'stale'),
      'The status written when cited code changed.',
    ),
    onChange: described(
      z._default(z.enum(['pull-request', 'issue'], 'must be pull-request or issue'), 'pull-request'),
      'What is opened for a stale note.',
    ),
    refreshAfterDays: described(
      z._default(whole(0), 7),
      'Age of lastVerified at which a new one is proposed. 0 is every night.',
    ),
    maxOpen: described(z._default(whole(0), 10), 'Open stale pull requests or issues. The rest wait on the dashboard.'),
    timeoutSeconds: described(
      z._default(whole(1).check(z.lte(86_400, 'must be at most 86400')), 60),
      'Silence from a host after which an attempt is given up.',
    ),
    state: described(z._default(text(), '.reverify'), 'The cache. Deleting it costs time only.'),
  },
  'must be a mapping of settings, such as "maxOpen: 5"',
);

export type Settings = z.output<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;
export type FrozenRule = Settings['frozen'][number];
