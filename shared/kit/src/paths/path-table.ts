import { withSlashes } from './platform.ts';

/**
 * Compiles a list of well-known files, which match at any depth and in any letter case. `*` stands for part of a name,
 * a final `/**` for all that is in a folder, and a final slash for the folder too. The result gives the folder that holds the match.
 * @example
 * pathTable(['.ssh/'])('/home/ann/.ssh/config'); // '/home/ann'
 */
export function pathTable(patterns: readonly string[]): (path: string) => string | undefined {
  const sources = patterns.map((pattern) =>
    pattern
      .replaceAll('.', '\\.')
      .replaceAll(/\*+/g, (stars) => (stars === '*' ? '[^/]*' : '.+'))
      .replace(/\/$/, '(?:/.*)?'),
  );
  const table = new RegExp(`/(?:${sources.join('|')})$`, 'is');
  return (path) => {
    const index = withSlashes(path).search(table);
    return index < 0 ? undefined : path.slice(0, index || 1);
  };
}
