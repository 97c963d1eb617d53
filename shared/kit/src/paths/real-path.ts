import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, sep } from 'node:path';
import { UserError } from '../common/errors.ts';
import { orUndefined } from '../common/json.ts';
import { excerpt } from '../common/wording.ts';
import { isInside } from './absolute.ts';
import { foldName } from './platform.ts';

// Synchronous on purpose: these calls take microseconds, less than the trip to the thread pool would.

const MAX_LINKS = 40;

/**
 * Where an absolute path really leads, even if its end does not exist yet. Links are followed, dangling ones too,
 * so that the caller checks the very place that a read or a write would reach.
 */
export const realPathOf = (absolute: string): string => nativeRealPath(absolute) ?? followByHand(absolute);

/** Like `realPathOf`, but a link at the very end stays a link: moving or deleting it acts on the link itself. */
export function realEntryOf(absolute: string): string {
  const parent = realPathOf(dirname(absolute));
  const entry = join(parent, existingName(parent, basename(absolute)));
  return linkTarget(entry) === undefined ? realPathOf(entry) : entry;
}

/**
 * Like `isInside`, for what is protected: `path` may spell the directory in another letter case or Unicode form, unless
 * the volume is seen to tell the two apart. Where neither exists yet, making one may well make the other.
 */
export function mayBeInside(directory: string, path: string): boolean {
  if (isInside(directory, path)) return true;
  if (!isInside(foldName(directory), foldName(path))) return false;
  const names = path.split(sep);
  return directory.split(sep).every((name, depth, all) => {
    const other = names[depth] ?? '';
    if (name === other || depth === 0) return true;
    const parent = all.slice(0, depth).join(sep) + sep;
    const listed = namesIn(parent);
    const areBothListed = listed.includes(name) && listed.includes(other);
    return !areBothListed && exists(parent + name) === exists(parent + other);
  });
}

function followByHand(absolute: string): string {
  let real = parse(absolute).root;
  let remaining = absolute.slice(real.length).split(sep);
  let links = 0;
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    const next = join(real, existingName(real, name));
    const target = linkTarget(next);
    if (target === undefined) {
      real = (exists(next) && nativeRealPath(next)) || next;
      continue;
    }
    if (++links > MAX_LINKS) {
      throw new UserError(`${excerpt(absolute)} leads into a loop of symbolic links. Remove one of them.`);
    }
    if (isAbsolute(target)) real = parse(target).root;
    remaining = [...target.slice(parse(target).root.length).split(sep), ...remaining];
  }
  return real;
}

/** The exact name if it exists, else the one entry that looks the same, else the name as given. */
function existingName(directory: string, name: string): string {
  if (/^[!-~]*$/.test(name) || exists(join(directory, name))) return name;
  const wanted = appearance(name);
  const [only, another] = namesIn(directory).filter((entry) => appearance(entry) === wanted);
  return only !== undefined && another === undefined ? only : name;
}

/** macOS stores accents decomposed and names screenshots with a narrow space; models type neither. */
const appearance = (name: string): string => name.normalize('NFC').replaceAll(/\p{Zs}/gu, ' ');

const entryAt = (path: string) => orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));
export const exists = (path: string): boolean => entryAt(path) !== undefined;
export const isDirectory = (path: string): boolean => entryAt(path)?.isDirectory() === true;
const namesIn = (directory: string): string[] => orUndefined(() => readdirSync(directory)) ?? [];
const linkTarget = (path: string) => (entryAt(path)?.isSymbolicLink() ? readlinkSync(path) : undefined);
/** Gives the letter case that is on disk, where the file system ignores case. */
const nativeRealPath = (path: string) => orUndefined(() => realpathSync.native(path));
