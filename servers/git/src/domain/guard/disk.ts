import { lstatSync, type Stats } from 'node:fs';
import { showPath } from '../results/text.ts';

/** A path from the top of the work tree, one character to a byte, since a file name need not be UTF-8. */
export type RawPath = string;

export const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1');

export const toRaw = (path: string): RawPath => Buffer.from(path).toString('latin1');

export const showRawPath = (path: RawPath): string => showPath(bytesOf(path).toString());

/** Input for a command that has `-z --stdin`. */
export const nulSeparated = (records: string[]): Buffer =>
  bytesOf(records.map((record) => `${record}\0`).join(''));

/** Input for `--stdin-paths`, which has no `-z` but reads C-style quotes. */
export function quotedLines(paths: RawPath[]): string {
  const escaped = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return paths.map((path) => `"${path.replaceAll(/[^ !#-[\]-~]/g, escaped)}"\n`).join('');
}

export const onDisk = (root: string, path: RawPath): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), bytesOf(path)]);

/** The folders above a path, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}

/** A caching `lstat` that sees the work tree as git does: nothing lies beyond a symbolic link. */
export function statsIn(root: string): (path: RawPath) => Stats | undefined {
  const known = new Map<RawPath, Stats | undefined>();
  return function stat(path): Stats | undefined {
    if (!known.has(path)) {
      const slash = path.lastIndexOf('/');
      const isReachable = slash < 0 || stat(path.slice(0, slash))?.isDirectory();
      known.set(path, isReachable ? lstatSync(onDisk(root, path), { throwIfNoEntry: false }) : undefined);
    }
    return known.get(path);
  };
}

/** A path that a command may write. */
export interface Incoming {
  path: RawPath;
  isSubmodule?: boolean;
  isDeleted?: boolean;
  /** The blob that it is overwritten with, where that is known. */
  id?: string | undefined;
  /** How the command leaves it, if not as a plain checkout: with uncommitted changes, or unless it fails, alone. */
  leaves?: 'edited' | 'alone';
}
