import { isAbsolute, sep } from 'node:path';
import {
  type Directory,
  foldName,
  isInside,
  mayBeInside,
  type Rule,
  toAbsolute,
  toDirectory,
  withSlashes,
} from '@plumbline-mcp/kit';
import { compileGlob, splitGlob } from './walk/globs.ts';

export interface Policy {
  writable: readonly Directory[];
  readOnly: readonly Directory[];
  deny: readonly string[];
  allowGitWrites: boolean;
  allowStartupFiles: boolean;
  /** From `--read-only`. */
  isReadOnly: boolean;
  /** The undo journal and the kept text of documents come from other servers' directories too, so no caller may reach them. */
  journal: string;
  cache: string;
}

/** Also as Windows and macOS read it: in any case, with trailing dots, or by its short name. */
const GIT_DIRECTORY = /(^|[\\/])(\.git[. ]*|git~1)([\\/:]|$)/i;

/** A tree on its way in or out (change/relocate.ts). Under this name, a --deny for its real one would not match. */
const IN_TRANSIT = /[\\/]\.plumbline-\w{12}-\d+\.(incoming|outgoing)([\\/]|$)/i;

/** The restrictions that hold inside the allowed directories, whichever roots a client brings. */
export function createRule(policy: Policy): Rule {
  const configured = [...policy.writable, ...policy.readOnly];
  const [journal, cache] = [foldName(policy.journal), foldName(policy.cache)];
  const denials = policy.deny.flatMap((glob) =>
    readingsOf(glob).map((reading) => ({ glob, covers: compileDenial(reading, configured) })),
  );

  return (path, access) => {
    const folded = foldName(path);
    if (folded.startsWith(journal) && mayBeInside(policy.journal, path))
      return `${path} is in the undo journal. Use undo_change.`;
    if (folded.startsWith(cache) && mayBeInside(policy.cache, path))
      return `${path} is in this server's cache. Read the document itself.`;
    if (IN_TRANSIT.test(path))
      return `${path} belongs to an unfinished move, copy or delete. Use its real path.`;
    const denial = denials.find(({ covers }) => covers(path));
    if (denial) return `${path} is covered by --deny ${denial.glob}. Work without it.`;
    if (access === 'read') return undefined;
    if (isReadOnly(policy, path))
      return `${path} is in a read-only directory (--read-only-dir). Write elsewhere.`;
    if (!policy.allowGitWrites && GIT_DIRECTORY.test(path)) {
      return `${path} belongs to git, whose files name programs to run. Use git itself, or start the server with --allow-git-writes.`;
    }
    return undefined;
  };
}

/** The innermost configured directory decides, and read-only wins a tie. */
export function isReadOnly({ readOnly, writable }: Policy, path: string): boolean {
  const depthIn = (directories: readonly Directory[], holds: typeof isInside): number =>
    Math.max(0, ...directories.filter(({ real }) => holds(real, path)).map(({ real }) => real.length));
  const depth = depthIn(readOnly, mayBeInside);
  return depth > 0 && depth >= depthIn(writable, isInside);
}

/** Outside Windows a backslash escapes, but a config that was written there must protect the same files. */
const readingsOf = (glob: string): string[] => [...new Set([withSlashes(glob), glob.replaceAll('\\', '/')])];

/** A glob covers what it matches and all below that: at any depth, unless it is absolute. */
function compileDenial(glob: string, configured: readonly Directory[]): (path: string) => boolean {
  const options = { nocase: true };
  if (isAbsolute(glob) || glob.startsWith('~/')) {
    const { base, rest } = splitGlob(isAbsolute(glob) ? toAbsolute(glob, sep) : glob);
    const { given, real } = toDirectory(base);
    const matches = compileGlob(rest ? [rest, `${rest}/**`] : [], options);
    const covers = (directory: string, path: string) =>
      mayBeInside(directory, path) && (!rest || matches(below(directory, path)));
    return (path) => covers(real, path) || covers(given, path);
  }
  const bare = glob.replace(/^\.\//, '').replace(/\/+$/, '');
  const matches = compileGlob([`**/${bare}`, `**/${bare}/**`], options);
  // The names above a configured directory do not count, or `--deny build` would close all of /build/app.
  const outermostFirst = configured
    .flatMap(({ given, real }) => [given, real])
    .sort((a, b) => a.length - b.length);
  return (path) => matches(below(outermostFirst.find((directory) => isInside(directory, path)) ?? '', path));
}

/** By counting names, since two spellings of a directory may differ in length. */
const below = (directory: string, path: string): string =>
  namesOf(path).slice(namesOf(directory).length).join('/');

const namesOf = (path: string): string[] => path.split(sep).filter(Boolean);
