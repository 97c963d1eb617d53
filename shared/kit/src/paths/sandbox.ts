import { basename, dirname, parse, sep } from 'node:path';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import { isInside, toAbsolute } from './absolute.ts';
import { isWindows, THIS_PLATFORM, windowsNameFault } from './platform.ts';
import { exists, isDirectory, realEntryOf, realPathOf } from './real-path.ts';
import { grantNamesKey, holderOfKey } from './secrets.ts';

declare const checked: unique symbol;

/** A real path that the sandbox has checked. File functions take only these, so a forgotten check does not compile. */
export type SafePath = string & { readonly [checked]: true };

/** What is to be done with a path. */
export type Access = 'read' | 'write';

/** A server's own restrictions inside the allowed directories. Returns why `path` is refused, if it is. */
export type Rule = (path: string, access: Access) => string | undefined;

/** A path that lies outside all the allowed directories. */
export class OutsideSandboxError extends UserError {}

/** An allowed directory. */
export interface Directory {
  /** As it was configured, made absolute. */
  given: string;
  real: string;
}

/**
 * Checks every path from a client before it reaches the file system.
 * @example
 * await writeFile(sandbox.resolve(args.path, 'write'), args.text);
 */
export class Sandbox {
  readonly directories: readonly Directory[];
  /** What a denial should add, such as the flag that would allow the client's root. */
  readonly notes: readonly string[];
  /** The directories from the command line that the client's roots took the place of. */
  readonly displaced: readonly Directory[];
  readonly #rule: Rule;

  constructor(
    directories: readonly Directory[],
    notes: readonly string[] = [],
    rule: Rule = () => undefined,
    displaced: readonly Directory[] = [],
  ) {
    this.directories = directories;
    this.notes = notes;
    this.displaced = displaced;
    this.#rule = rule;
  }

  /** The file or directory that `spelling` leads to. It need not exist. */
  resolve(spelling: string, access: Access = 'read'): SafePath {
    return this.#admit(spelling, realPathOf, access);
  }

  /** The directory entry that `spelling` names: a symbolic link itself, rather than its target. */
  resolveEntry(spelling: string, access: Access = 'read'): SafePath {
    return this.#admit(spelling, realEntryOf, access);
  }

  /** An entry found in a listing, unless a rule hides it. If it is a link, resolve it before following it. */
  child(directory: SafePath, name: string, access: Access = 'read'): SafePath | undefined {
    const path = directory.endsWith(sep) ? directory + name : directory + sep + name;
    return this.#rule(path, access) === undefined ? (path as SafePath) : undefined;
  }

  /** Whether a real path is a private key or credential store that no allowed directory is meant for. */
  isClosedKey(path: string): boolean {
    if (holderOfKey(path) === undefined || isDirectory(path)) return false;
    return !this.directories.some(({ real }) => isInside(real, path) && grantNamesKey(real, path));
  }

  /** Whether a path that is already real, such as one from a record, would pass. */
  allows(realPath: string, access: Access): realPath is SafePath {
    return this.#contains(realPath) && this.#rule(realPath, access) === undefined;
  }

  #admit(spelling: string, locate: (absolute: string) => string, access: Access): SafePath {
    const [first] = this.directories;
    if (!first) {
      const advice = "Name a directory on the server's command line, or give the client a root.";
      throw new UserError(this.#denial(`no directories are allowed. ${advice}`));
    }
    if (spelling === '') throw new UserError(`The path is empty. Give one inside ${this.#allowed()}.`);
    const absolute = toAbsolute(spelling, first.real);
    // Merely looking at a network share would have Windows sign in to its host.
    const real = this.#isOnForeignShare(absolute) ? absolute : locate(absolute);
    if (!this.#contains(real)) {
      const seemsInside = this.directories.some(
        (d) => isInside(d.real, absolute) || isInside(d.given, absolute),
      );
      const subject = seemsInside ? 'symlink target' : 'path';
      throw new OutsideSandboxError(
        this.#denial(
          `${subject} outside allowed directories: ${excerpt(absolute, 500)} not in ${this.#allowed()}`,
        ),
      );
    }
    // A rule holds for the name that was used as well as for where it leads.
    const refusal =
      this.#rule(real, access) ?? (absolute === real ? undefined : this.#rule(absolute, access));
    if (refusal !== undefined) throw new UserError(`Access denied - ${refusal}`);
    if (this.isClosedKey(real)) {
      throw new UserError(
        `Access denied - ${real} is a private key or credential store. Work without it, or ask the user to allow that file or its own folder by name.`,
      );
    }
    if (isWindows(THIS_PLATFORM)) requireWindowsNames(real, absolute, access);
    return real as SafePath;
  }

  #isOnForeignShare(path: string): boolean {
    const { root } = parse(path);
    const isOnIt = ({ given, real }: Directory) => isInside(root, given) || isInside(root, real);
    return root.startsWith('\\\\') && !this.directories.some(isOnIt);
  }

  #contains(realPath: string): boolean {
    return this.directories.some((directory) => isInside(directory.real, realPath));
  }

  #allowed(): string {
    return this.directories.map((directory) => directory.real).join(', ');
  }

  #denial(reason: string): string {
    return [`Access denied - ${reason}`, ...this.notes].join('\n');
  }
}

/** A file that has a forbidden name already can still be read, renamed and deleted. */
function requireWindowsNames(real: string, absolute: string, access: Access): void {
  // After a colon comes a hidden stream, and `.env::$DATA` is .env itself.
  const names = absolute.split(sep).filter((name, depth) => depth > 0 && name.includes(':'));
  for (let path = real; access === 'write' && path !== dirname(path) && !exists(path); path = dirname(path))
    names.push(basename(path));
  for (const name of names) {
    const fault = windowsNameFault(name);
    if (fault)
      throw new UserError(`Windows allows no name like "${excerpt(name)}", which ${fault}. Use another.`);
  }
}
