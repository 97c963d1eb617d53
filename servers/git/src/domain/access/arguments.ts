import { lstatSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import {
  excerpt,
  isInside,
  orUndefined,
  realPathOf,
  Sandbox,
  toAbsolute,
  UserError,
  withSlashes,
} from '@plumbline-mcp/kit';
import type { Repository } from './repository.ts';

// Every argument is checked here before it reaches git's command line.

const MAX_WORD_CHARS = 4096;

/** Text that goes behind `--option=` or to stdin, where only a NUL could change its meaning. */
export function asText(what: string, text: string): string {
  if (text.includes('\0')) throw new UserError(`The ${what} cannot hold a NUL character. Remove it.`);
  return text;
}

/** A revision, range or name that git cannot take for an option or for a file outside the repository. */
export function asRevision(given: string, what = 'revision'): string {
  const word = given.trim();
  const refuse = (reason: string): never => {
    throw new UserError(`Invalid ${what}: '${excerpt(word)}' ${reason}. Give a name such as main.`);
  };
  if (word === '') refuse('is empty');
  if (word.length > MAX_WORD_CHARS) refuse(`is longer than ${MAX_WORD_CHARS} characters`);
  if (word.startsWith('-')) refuse("cannot start with '-'");
  if (/\p{Cc}/u.test(word)) refuse('holds a control character');
  if (/^(\.\.)?[\\/]/.test(word)) refuse('is a path');
  return word;
}

/** The rules of `git check-ref-format`. */
export const isRefName = (name: string): boolean =>
  !/[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)([./]|$)|\.lock(\/|$)|\.$/u.test(name);

/** A plain branch or tag name, with nothing that a refspec or `@{-1}` would add. */
export function asRefName(given: string, what: string): string {
  const name = asRevision(given, what);
  if (isRefName(name) && name !== 'HEAD' && name !== '@') return name;
  throw new UserError(
    `Invalid ${what}: '${excerpt(name)}'. Use a name such as fix/typo, without spaces, '..' or ~ ^ : ? * [ \\.`,
  );
}

/** A path as git names it: from the top of the repository, with forward slashes. */
export function asPath({ root, folder }: Repository, given: string): string {
  if (given === '') throw new UserError('A path is empty. Use "." for everything.');
  // A tracked file may be called ~ or file:x, so only what cannot be relative is read as a URL or a home path.
  const isSpelled = /^(~|file:)?\//.test(withSlashes(given)) || given.includes('\0');
  let absolute = isSpelled ? toAbsolute(given, folder) : resolve(folder, given);
  if (folder !== root && !exists(absolute)) {
    // Results name paths from the top, and callers send those back.
    const fromTop = resolve(root, given);
    if (isInside(root, fromTop) && (isInside(folder, fromTop) || exists(fromTop))) absolute = fromTop;
  }
  const mayBeLookAlike = /[^!-~]/.test(given) && !exists(absolute);
  if (mayBeLookAlike || !isInside(root, absolute)) absolute = realEntry(root, absolute, given);
  const path = withSlashes(relative(root, absolute)) || '.';
  if (/(^|\/)\.git(\/|$)/i.test(path)) {
    throw new UserError(`${excerpt(given)} is inside git's own folder. Name a file of the project.`);
  }
  return path;
}

/** For commands that open the file themselves, and would follow a linked folder out of the repository. */
export function requireInWorkTree({ root }: Repository, path: string): void {
  if (!isInside(root, realPathOf(dirname(join(root, path))))) throw outside(root, path);
}

/** Marks each path as literal. The environment variable for that would break the patterns in hooks. */
export const literal = (paths: readonly string[]): string[] => paths.map((path) => `:(literal)${path}`);

/** The paths that pathspecs name. None means all. */
export const pathsOf = (pathspecs: string[]): string[] =>
  pathspecs.length > 0 ? pathspecs.map((pathspec) => pathspec.replace(':(literal)', '')) : ['.'];

export const asPathspecs = (repo: Repository, given: readonly string[] = []): string[] =>
  literal(given.map((path) => asPath(repo, path)));

function realEntry(root: string, absolute: string, given: string): string {
  try {
    const sandbox = new Sandbox([{ given: root, real: root }]);
    return realPathOf(absolute) === root ? root : sandbox.resolveEntry(absolute);
  } catch (error) {
    throw error instanceof UserError ? outside(root, given) : error;
  }
}

const outside = (root: string, given: string): UserError =>
  new UserError(`Path '${excerpt(given)}' is outside the repository '${root}'. Name a path inside it.`);

export const isFolder = ({ root }: Repository, path: string): boolean =>
  entryAt(join(root, path))?.isDirectory() ?? false;

export const exists = (path: string): boolean => entryAt(path) !== undefined;

export const entryAt = (path: string) => orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));
