import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  counted,
  errorCode,
  isInside,
  type SafePath,
  type Sandbox,
  UserError,
  withSlashes,
} from '@plumbline-mcp/kit';
import type { WalkDependencies } from '../../dependencies.ts';
import type { Route } from '../../domain/change/move-copy-delete.ts';
import { Folder } from '../../domain/walk/folder.ts';
import { compileGlob } from '../../domain/walk/globs.ts';
import { someOf } from '../../domain/walk/skipped.ts';

export const MAX_MOVES = 10_000;

export const mayBeGlob = (source: string): boolean => /[*?[{]/.test(source);

/**
 * Puts the entries that a glob matches in its place. As in a shell, `*` stays in one folder and passes over hidden names.
 * An entry goes with the first source that names it, and the folders that are being filled stay where they are.
 */
export function expandMoves(moves: Route[], { sandbox }: WalkDependencies) {
  const isGlob = ({ source }: Route) => mayBeGlob(source) && !exists(() => sandbox.resolveEntry(source));
  const globs = new Set(moves.filter(isGlob));
  const taken = new Set<string>(
    moves.filter((move) => !globs.has(move)).map(({ source }) => sandbox.resolveEntry(source)),
  );
  const destinations = [...new Set(moves.map(({ destination }) => destination))].map((it) =>
    sandbox.resolve(it),
  );
  const notices: string[] = [];

  const routes = moves.flatMap((move) => {
    if (!globs.has(move)) return move;
    const { base, rest } = splitAtFolder(move.source, sandbox);
    const [matches, anyCase] = [false, true].map((nocase) => compileGlob([rest], { dot: false, nocase }));
    const depth = rest.includes('**') ? Infinity : rest.split('/').length;
    const [found, missed]: [string[], string[]] = [[], []];
    const [root, into] = [sandbox.resolve(base || '.'), sandbox.resolve(move.destination)];
    const filled = destinations.filter((it) => !isInside(it, root));

    function visit(folder: Folder, left: number): void {
      for (const entry of folder.entries) {
        if (taken.has(entry.path) || filled.includes(entry.path)) continue;
        const mayMove = !filled.some((it) => isInside(entry.path, it)) && dirname(entry.path) !== into;
        // With **, a folder's files are meant, and not the folder.
        if (mayMove && matches?.(entry.relative) && !(entry.kind === 'directory' && depth === Infinity))
          found.push(entry.path);
        else if (entry.kind === 'directory' && left > 1) visit(folder.enter(entry), left - 1);
        else if (mayMove && anyCase?.(entry.relative)) missed.push(entry.relative);
        if (found.length + taken.size > MAX_MOVES)
          throw new UserError(`That is more than ${MAX_MOVES} moves. Use a narrower glob.`);
      }
    }
    const top = Folder.open(sandbox, root);
    visit(top, depth);
    if (top.unreadable[0])
      throw new UserError(
        `${top.unreadable[0]} cannot be read, so ${move.source} may match more. Use a narrower glob.`,
      );
    for (const path of found) taken.add(path);
    const otherCase = missed.length > 0 ? ` It misses ${someOf(missed, 'name')} only by letter case.` : '';
    notices.push(`${move.source} matches ${counted(found.length, 'entry', 'entries')}.${otherCase}`);
    return found.map((source) => ({ source, destination: join(move.destination, basename(source)) }));
  });
  if (routes.length === 0)
    throw new UserError(`${notices.join(' ')} Nothing was moved. Check with list_directory.`);
  return { routes, notices };
}

/** The folders that exist at the start of `source` are no part of its glob, even one named "Dropbox (Work)". */
function splitAtFolder(source: string, sandbox: Sandbox): { base: string; rest: string } {
  const names = withSlashes(source).replace(/\/+$/, '').split('/');
  const baseOf = (count: number) =>
    names
      .slice(0, count)
      .map((name) => `${name}/`)
      .join('');
  let count = names.length - 1;
  while (count > 0 && mayBeGlob(baseOf(count)) && !exists(() => sandbox.resolve(baseOf(count)))) count--;
  return { base: baseOf(count), rest: names.slice(count).join('/') };
}

/** Windows refuses a name with `*` before anything is looked up. */
function exists(resolve: () => SafePath): boolean {
  try {
    return lstatSync(resolve(), { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (error instanceof UserError || errorCode(error)) return false;
    throw error;
  }
}
