import { isAbsolute, relative } from 'node:path';
import { excerpt, isInside, messageOf, toAbsolute, UserError, withSlashes } from '@plumbline-mcp/kit';
import picomatch from 'picomatch';

export const MAX_GLOB_LENGTH = 1024;

/** Tests an entry by its name and by its path from where the search starts. */
export type Matcher = (entry: { name: string; relative: string }) => boolean;

/** Web frameworks name directories `(shop)` and `[...slug]`, so brackets also match themselves. */
function readingsOf(glob: string): string[] {
  const escaped = (brackets: RegExp): string =>
    glob.replaceAll(brackets, (found) => (found.length > 1 ? found : `\\${found}`));
  return [...new Set([glob, escaped(/\\.|[()]/g), escaped(/\\.|[()[\]]/g)])];
}

/** Names are compared in one Unicode form, since macOS stores another than people type. */
export function compileGlob(
  globs: string[],
  options: { nocase?: boolean; dot?: boolean } = {},
): (path: string) => boolean {
  try {
    const settings = { dot: true, maxLength: 2 * MAX_GLOB_LENGTH + 16, ...options };
    const matchers = globs.map((glob) => {
      const isNegated = /^!(?!\()/.test(glob);
      const matches = picomatch(readingsOf(glob.slice(Number(isNegated)).normalize()), settings);
      return (path: string) => matches(path) !== isNegated;
    });
    return (path) => {
      const normal = path.normalize();
      return matchers.some((matches) => matches(normal));
    };
  } catch (error) {
    throw new UserError(
      `"${excerpt(globs[0] ?? '')}" is not a glob (${messageOf(error)}). Try one such as *.ts or src/**.`,
    );
  }
}

/** The plain directory at the start of a glob, and the pattern after it. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const { base, glob: rest } = picomatch.scan(withSlashes(glob).replace(/(?<=.)\/+$/, ''));
  return { base, rest };
}

/** A glob with forward slashes. One that spells out `root` is anchored there instead. */
export function globFrom(root: string, given: string): string {
  const absolute = isAbsolute(given) ? toAbsolute(given, root) : undefined;
  const glob = absolute && isInside(root, absolute) ? `/${relative(root, absolute)}` : given;
  return withSlashes(glob).replace(/(?<=.)\/+$/, '');
}

/** People and models write several globs in one: `*.ts,*.tsx`, `*.ts *.tsx`, `*.{ts, tsx}`. A name may hold a comma too. */
function partsOf(given: string): string[] {
  const glob = given.replaceAll(/\{[^{}]*\}/g, (braces) => braces.replaceAll(/,\s+/g, ','));
  const listed = glob.split(/\s*[,;|]\s*(?![^{(]*[})])|\s+(?=!?\*\S*\.\w)/);
  const isList = /^[^\s]+$/.test(glob) || listed.every((part) => /\*.*\.|^\S+\.\w+$|\/\*/.test(part));
  return isList && listed.length > 1 && listed.every((part) => /[^*]/.test(part)) ? listed : [glob];
}

/** As in .gitignore: a pattern with no `/` matches a name at any depth, and any other a path from `root`. */
export function createMatcher(patterns: readonly string[], root: string, ignoreCase = false): Matcher {
  const compile = (given: string): Matcher => {
    const pattern = globFrom(root, given);
    const matches = compileGlob([pattern.replace(/^\.?\//, '')], { nocase: ignoreCase });
    return pattern.includes('/') ? ({ relative }) => matches(relative) : ({ name }) => matches(name);
  };
  const matchers = patterns.filter(Boolean).map((given): Matcher => {
    const [whole, parts] = [compile(given), partsOf(given)];
    if (parts[0] === given) return whole;
    // In a list, a negated glob takes away from what the others match.
    const [wanted, limits] = [false, true].map((isNegated) =>
      parts.filter((part) => part.startsWith('!') === isNegated).map(compile),
    ) as [Matcher[], Matcher[]];
    return (entry) =>
      (!given.startsWith('!') && whole(entry)) ||
      ((wanted.length === 0 || wanted.some((matches) => matches(entry))) &&
        limits.every((matches) => matches(entry)));
  });
  return (entry) => matchers.some((matches) => matches(entry));
}
