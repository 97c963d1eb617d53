import { fileURLToPath } from 'node:url';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import { isWindows, type Platform, plainWindowsForm, THIS_PLATFORM } from './platform.ts';

const MAX_PATH_LENGTH = 32_767;

/** Reads a path as people and clients write it: relative to `base`, with `~`, or as a `file:` URI. */
export function toAbsolute(spelling: string, base: string, platform: Platform = THIS_PLATFORM): string {
  const { path } = platform;
  const windows = isWindows(platform);
  if (spelling.length > MAX_PATH_LENGTH) {
    throw new UserError(`The path is longer than ${MAX_PATH_LENGTH} characters. Check that it is a path.`);
  }
  const decoded = /^file:\//i.test(spelling) ? fromFileUri(spelling, windows) : spelling;
  const plain = windows ? plainWindowsForm(decoded) : decoded;
  if (plain.includes('\0')) throw new UserError('A path cannot hold a NUL character. Remove it.');
  if (!windows && /^([a-z]:[\\/]|\\\\\w)/i.test(plain)) {
    throw new UserError(
      `Access denied - Windows-style path received on a POSIX host: ${excerpt(plain)}. Use a path that starts with /.`,
    );
  }
  const isHome = plain === '~' || plain.startsWith('~/') || plain.startsWith(`~${path.sep}`);
  const absolute = isHome ? path.resolve(platform.home(), `.${plain.slice(1)}`) : path.resolve(base, plain);
  return absolute.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

function fromFileUri(uri: string, windows: boolean): string {
  try {
    // Some clients encode the whole path when they fill in a template, separators and all.
    if (/^file:\/\/(%2f|%5c|\/?[a-z]%3a)/i.test(uri)) return decodeURIComponent(uri.slice('file://'.length));
    // Clients often paste a path after file:// without encoding it, and a name may hold #, ? or %.
    return fileURLToPath(uri.replaceAll(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent), { windows });
  } catch {
    throw new UserError(
      `${excerpt(uri)} is not the URI of a file on this machine. Use file:///path, or a path.`,
    );
  }
}

/** Whether absolute `path` is `directory` or lies under it, compared by whole components. */
export function isInside(directory: string, path: string, platform: Platform = THIS_PLATFORM): boolean {
  const { sep } = platform.path;
  const [outer, inner] = isWindows(platform)
    ? [directory.toLowerCase(), path.toLowerCase()]
    : [directory, path];
  return inner === outer || `${inner}${sep}`.startsWith(outer.endsWith(sep) ? outer : `${outer}${sep}`);
}
