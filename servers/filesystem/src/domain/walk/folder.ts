import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs';
import { errorCode, type SafePath, type Sandbox } from '@plumbline-mcp/kit';
import { Gitignore } from './gitignore.ts';
import type { Matcher } from './globs.ts';

export interface Entry {
  path: SafePath;
  name: string;
  /** From where the walk starts, with forward slashes. */
  relative: string;
  kind: 'file' | 'directory' | 'link' | 'other';
}

export interface Filter {
  exclude?: Matcher;
  respectGitignore?: boolean;
}

/** What a walk has left out so far, for an empty result to explain itself. Paths are relative. */
export interface Skipped {
  ignored: string[];
  excluded: string[];
  links: string[];
}

/** What the folders of one walk share. */
interface Scope {
  sandbox: Sandbox;
  exclude: Matcher | undefined;
  unreadable: string[];
  skipped: Skipped;
}

/** The visible entries of one directory, in order of name. A link is an entry, and is never followed. */
export class Folder {
  readonly entries: Entry[] = [];
  readonly #scope: Scope;
  readonly #gitignore: Gitignore | undefined;

  static open(sandbox: Sandbox, path: SafePath, { exclude, respectGitignore }: Filter = {}): Folder {
    const scope = { sandbox, exclude, unreadable: [], skipped: { ignored: [], excluded: [], links: [] } };
    const gitignore = respectGitignore ? Gitignore.above(sandbox, path) : undefined;
    return new Folder(scope, path, '', readdirSync(path, { withFileTypes: true }), gitignore);
  }

  private constructor(scope: Scope, path: SafePath, prefix: string, found: Dirent[], above?: Gitignore) {
    this.#scope = scope;
    this.#gitignore = above?.enter(path, (name) => found.some((dirent) => dirent.name === name));
    for (const dirent of found) {
      const { name } = dirent;
      const child = scope.sandbox.child(path, name);
      if (!child) continue;
      // Windows lists the folders of Dropbox and OneDrive as links.
      const kind = kindOf((dirent.isSymbolicLink() && attempt(() => lstatSync(child))) || dirent);
      const entry: Entry = { path: child, name, relative: prefix + name, kind };
      if (scope.exclude?.(entry)) scope.skipped.excluded.push(entry.relative);
      else if (!this.#isIgnored(entry)) this.entries.push(entry);
      else if (name !== '.git') scope.skipped.ignored.push(entry.relative);
      if (kind === 'link') scope.skipped.links.push(entry.relative);
    }
    this.entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The directories that this walk could not read so far. */
  get unreadable(): readonly string[] {
    return this.#scope.unreadable;
  }

  get skipped(): Skipped {
    return this.#scope.skipped;
  }

  /** One directory that cannot be read does not end a walk: it is empty, and noted. */
  enter({ path, relative }: Entry): Folder {
    let found: Dirent[] = [];
    try {
      found = readdirSync(path, { withFileTypes: true });
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      this.#scope.unreadable.push(path);
    }
    return new Folder(this.#scope, path, `${relative}/`, found, this.#gitignore);
  }

  #isIgnored({ name, path, kind }: Entry): boolean {
    return (
      this.#gitignore !== undefined &&
      (name === '.git' || this.#gitignore.ignores(path, kind === 'directory'))
    );
  }
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** A link to a directory is shown as a directory, though no walk enters it. */
export const opensAsDirectory = ({ kind, path }: Entry): boolean =>
  kind === 'directory' || (kind === 'link' && attempt(() => statSync(path).isDirectory()) === true);

function kindOf(entry: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): Entry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'link' : 'other';
}
