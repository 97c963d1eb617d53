import { type Dirent, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, orUndefined, type SafePath, type Sandbox } from '@plumbline-mcp/kit';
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
  /** The folders that were listed but not entered. */
  gitDirectories: string[];
  worktrees: string[];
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
  /** How many entries it has, if it was not entered. */
  hidden = 0;
  readonly #scope: Scope;
  readonly #gitignore: Gitignore | undefined;

  static open(sandbox: Sandbox, path: SafePath, { exclude, respectGitignore }: Filter = {}): Folder {
    const skipped = { ignored: [], excluded: [], links: [], gitDirectories: [], worktrees: [] };
    const scope = { sandbox, exclude, unreadable: [], skipped };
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
      const kind = kindOf((dirent.isSymbolicLink() && orUndefined(() => lstatSync(child))) || dirent);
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

  /**
   * One directory that cannot be read does not end a walk: it is empty, and noted. So are git's own folder and the work
   * tree of another branch, unless the walk starts there.
   */
  enter({ path, name, relative }: Entry): Folder {
    const { skipped } = this.#scope;
    let found: Dirent[] = [];
    try {
      found = readdirSync(path, { withFileTypes: true });
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      this.#scope.unreadable.push(path);
    }
    const isWorktree =
      found.some((dirent) => dirent.name === '.git' && dirent.isFile()) && isLinkedWorktree(path);
    const skippedAs = name === '.git' ? skipped.gitDirectories : isWorktree ? skipped.worktrees : undefined;
    skippedAs?.push(relative);
    const folder = new Folder(this.#scope, path, `${relative}/`, skippedAs ? [] : found, this.#gitignore);
    if (skippedAs) folder.hidden = found.length;
    return folder;
  }

  #isIgnored({ name, path, kind }: Entry): boolean {
    return (
      this.#gitignore !== undefined &&
      (name === '.git' || this.#gitignore.ignores(path, kind === 'directory'))
    );
  }
}

/** A submodule has a .git file too, which leads into `modules` instead. */
const isLinkedWorktree = (path: string): boolean =>
  /^gitdir: .*[\\/]worktrees[\\/][^\\/]+$/m.test(
    orUndefined(() => readFileSync(join(path, '.git'), 'utf8')) ?? '',
  );

/** A link to a directory is shown as a directory, though no walk enters it. */
export const opensAsDirectory = ({ kind, path }: Entry): boolean =>
  kind === 'directory' || (kind === 'link' && orUndefined(() => statSync(path).isDirectory()) === true);

function kindOf(entry: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): Entry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'link' : 'other';
}
