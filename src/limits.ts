/** Past one of these, the note or source concerned is refused and the rest of the run goes on. */
export const LIMITS = {
  noteBytes: 2 * 2 ** 20,
  frontmatterLines: 10_000,
  sourcesInNote: 1000,
  citationCharacters: 4000,
  citedFileBytes: 16 * 2 ** 20,
  citedLineCharacters: 2_000_000,
};

export function megabytes(bytes: number): string {
  return `${Math.round((bytes / 2 ** 20) * 10) / 10} MiB`;
}
