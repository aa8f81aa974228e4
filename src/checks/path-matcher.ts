import picomatch from 'picomatch';

/** Matches a path against globs. Dot files count, and the plain name of a folder takes in all that it holds. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const names = globs.map((glob) => glob.replace(/^\.\/|\/$/g, ''));
  const matches = picomatch(globs.filter(Boolean), { dot: true });
  return (path) => matches(path) || names.some((name) => path === name || path.startsWith(`${name}/`));
}
