import { globMatcher } from '../notes/globs.ts';
import type { Note, Source } from '../notes/note.ts';
import { possibleFiles } from '../notes/path.ts';
import { parseForgeUrl } from '../notes/url.ts';
import type { FrozenRule } from '../settings/schema.ts';
import { namesRepository } from '../upstream/access.ts';

/** Whether any rule fits a source. A rule fits if all that it names does. */
export function frozenBy(rules: FrozenRule[]): (source: Pick<Source, 'url' | 'path'>, note?: Note) => boolean {
  const matcher = (glob = '**') => globMatcher([glob, `${glob.replace(/\/$/, '')}/**`]);
  const compiled = rules.map((rule) => ({ ...rule, isNote: matcher(rule.note), isPath: matcher(rule.path) }));
  return (source, note) =>
    compiled.some(({ repository, note: name, path, isNote, isPath }) => {
      const url = parseForgeUrl(source.url);
      const cited = source.path ?? url?.file ?? '';
      if (repository && !namesRepository(repository, url?.repository ?? '')) return false;
      if (name && !(note && (note.id === name || isNote(note.file) || isNote(note.id)))) return false;
      return !path || path === cited || possibleFiles(cited).some((file) => file === path || isPath(file));
    });
}
