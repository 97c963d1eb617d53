import { withSlashes } from './platform.ts';

/**
 * Compiles a list of well-known files, which match at any depth and in any letter case. `*` stands for part of a name,
 * a final `/**` for all that is in a folder, and a final slash for the folder too. The result gives the folder that holds the match.
 * @example
 * pathTable(['.ssh/'])('/home/ann/.ssh/config'); // '/home/ann'
 */
export function pathTable(patterns: readonly string[]): (path: string) => string | undefined {
  const isEnding = (pattern: string) => /^\*[^/*]+$/.test(pattern);
  // A search asks about every file, and `*.p12` would be tried at each letter of each folder's name.
  const endings = compile(
    '',
    patterns.filter(isEnding).map((pattern) => pattern.slice(1)),
  );
  const others = compile(
    '/',
    patterns.filter((pattern) => !isEnding(pattern)),
  );
  return (path) => {
    const slashed = withSlashes(path);
    const index = others.exec(slashed)?.index ?? (endings.test(slashed) ? slashed.lastIndexOf('/') : -1);
    return index < 0 ? undefined : path.slice(0, index || 1);
  };
}

function compile(prefix: string, patterns: readonly string[]): RegExp {
  // No `.+` for the rest of a path: with the `i` flag, that takes milliseconds to compile.
  const sources = patterns.map((pattern) =>
    `${pattern}$`
      .replaceAll('.', '\\.')
      .replace(/\/\$$/, '(?:/|$)')
      .replace(/\*\*\$$/, '(?!$)')
      .replaceAll('*', '[^/]*'),
  );
  // `(?!)` matches nothing.
  return new RegExp(`${prefix}(?:${sources.join('|') || '(?!)'})`, 'i');
}
