import picomatch from 'picomatch';

export const MARKDOWN = '**/*.{md,mdx,markdown,MD}';

/** Globs as people write them: with backslashes, `./`, or as a bare folder. */
export function tidyGlobs(globs: string[]): string[] {
  return globs.flatMap((glob) => {
    const tidy = glob
      .replace(/\\(?![[\](){}])/g, '/')
      .replace(/^(!?)\.\//, '$1')
      .replace(/\/$/, '');
    if (tidy === '.' || tidy === '') return [MARKDOWN];
    return /[*{]|\.(md|mdx|markdown)$/i.test(tidy) ? [tidy] : [tidy, `${tidy}/${MARKDOWN}`];
  });
}

export function globMatcher(globs: string[]): (file: string) => boolean {
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const match = picomatch(
    globs.filter((glob) => !glob.startsWith('!')),
    { dot: true, ignore },
  );
  return (file) => match(file);
}
