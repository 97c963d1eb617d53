import { withSlashes } from './platform.ts';

/**
 * Compiles a list of well-known files, which match at any depth and in any letter case. `*` stands for part of a name,
 * a final `/**` for all that is in a folder, and a final slash for the folder too. The result gives the folder that holds the match.
 * @example
 * pathTable(['.ssh/'])('/home/ann/.ssh/config'); // '/home/ann'
 */
export function pathTable(patterns: readonly string[]): (path: string) => string | undefined {
  const isName = (pattern: string) => !/\/|\*\*/.test(pattern);
  // A search asks about every file, so a plain name is tried only at the last slash.
  const names = compile(patterns.filter(isName), 'y');
  const paths = compile(patterns.filter((pattern) => !isName(pattern)));
  return (path) => {
    const slashed = withSlashes(path);
    const lastSlash = slashed.lastIndexOf('/');
    names.lastIndex = lastSlash;
    const index = paths.exec(slashed)?.index ?? (names.test(slashed) ? lastSlash : -1);
    return index < 0 ? undefined : path.slice(0, index || 1);
  };
}

function compile(patterns: readonly string[], flags = ''): RegExp {
  const sources = patterns.map((pattern) =>
    pattern
      .replaceAll('.', '\\.')
      .replaceAll(/\*+/g, (stars) => (stars === '*' ? '[^/]*' : '.+'))
      .replace(/\/$/, '(?:/.*)?'),
  );
  // `(?!)` matches nothing.
  return new RegExp(`/(?:${sources.join('|') || '(?!)'})$`, `is${flags}`);
}
