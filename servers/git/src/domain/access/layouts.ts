import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { excerpt, orUndefined, Queues, realPathOf, type SafePath, UserError } from '@plumbline-mcp/kit';
import { GitFailure } from '../git/failure.ts';
import type { Call, Runner } from '../git/runner.ts';

const MAX_REMEMBERED = 256;

/** Where the parts of a repository are. All paths are real. */
export interface Layout {
  /** The top of the work tree, or the repository itself if it is bare. */
  root: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
  isBare: boolean;
  /** Whether `gitDir` itself names `root` as its work tree, as it does for a linked worktree or a submodule. */
  isLinkedBack: boolean;
  /** Settings that switch off the filters of the repository's own config. */
  safetyConfig: string[];
  /** Whether this file system ignores letter case. The config of a repository that was copied here does not say. */
  ignoresCase: boolean;
}

/** Asks git where repositories are, and remembers each answer while the files behind it stay the same. */
export class Layouts {
  readonly #runner: Runner;
  /** Calls that arrive together share one look-up, and keep their order. */
  readonly #lookUps = new Queues();
  readonly #known = new Map<string, { layout: Layout; fingerprint: string }>();

  constructor(runner: Runner) {
    this.#runner = runner;
  }

  /** The repository that holds `folder`. Nothing is run in a place that has not passed `authorize`. */
  find(folder: SafePath, authorize: (root: string) => SafePath, call: Call): Promise<Layout> {
    return this.#lookUps.run(folder, () => this.#find(folder, authorize, call));
  }

  async #find(folder: SafePath, authorize: (root: string) => SafePath, call: Call): Promise<Layout> {
    const found = await this.#at(folder, call);
    if (typeof found !== 'string') return found;
    const atTop = await this.#at(authorize(found), call);
    if (typeof atTop !== 'string') return atTop;
    throw new UserError(`${folder} has its work tree elsewhere. Pass the work tree as repo_path.`);
  }

  /** The layout if `folder` is the top of a repository, or else the top. */
  async #at(folder: string, call: Call): Promise<Layout | string> {
    const known = this.#known.get(folder);
    if (known && known.fingerprint === fingerprintOf(known.layout)) return known.layout;
    this.#known.delete(folder);

    const folders = await this.#locate(folder, call);
    if (folders.root !== folder) return folders.root;
    const fingerprint = fingerprintOf(folders);
    const settings = await this.#ownSettings(folder, call);
    const layout = {
      ...folders,
      isLinkedBack: linksBack(folders, settings.get('core.worktree')),
      ignoresCase:
        settings.get('core.ignorecase') === 'true' || statOf(join(folders.gitDir, 'head')) !== undefined,
      safetyConfig: disableFilters([...settings.keys()]),
    };
    // An included file can change, or start to apply, without a trace in the fingerprint.
    if (![...settings.keys()].some((key) => /^include(if)?\./.test(key))) {
      if (this.#known.size >= MAX_REMEMBERED) this.#known.clear();
      this.#known.set(folder, { layout, fingerprint });
    }
    return layout;
  }

  async #locate(cwd: string, call: Call): Promise<Folders & { isBare: boolean }> {
    if (!statOf(cwd)?.isDirectory()) throw notARepository(cwd, 'does not exist or is not a folder');
    await this.#runner.requireUsableGit(cwd);
    const questions = ['--is-bare-repository', '--absolute-git-dir', '--git-common-dir', '--show-cdup'];
    const answer = await this.#runner.query({ ...call, cwd }, ['rev-parse', ...questions]).catch((error) => {
      const isNone = error instanceof GitFailure && error.message.includes('not a git repository');
      throw isNone ? notARepository(cwd, 'is not in a git repository') : error;
    });
    const [bare, own = '', common = '', up, ...surplus] = answer.split('\n');
    if (surplus.length > 0) throw notARepository(cwd, 'has a line break in its name');
    const real = (path: string): string => realPathOf(resolve(cwd, path));
    const [gitDir, isBare] = [real(own), bare === 'true'];
    const root = isBare ? gitDir : real(up ?? dirname(gitDir));
    return { root, gitDir, commonDir: real(common), isBare };
  }

  /** What the repository sets, as opposed to the user and the system. */
  async #ownSettings(cwd: string, call: Call): Promise<Map<string, string>> {
    const listing = await this.#runner.query({ ...call, cwd }, ['config', '--list', '--show-scope', '-z']);
    const entries = listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g);
    const own = [...entries].filter(([, scope]) => scope === 'local' || scope === 'worktree');
    return new Map(own.map(([, , key = '', value = '']) => [key, value]));
  }
}

type Folders = Pick<Layout, 'root' | 'gitDir' | 'commonDir'>;

const notARepository = (folder: string, reason: string): UserError =>
  new UserError(`${excerpt(folder, 500)} ${reason}. Pass a repository's folder as repo_path.`, {
    notFound: true,
  });

function disableFilters(keys: string[]): string[] {
  const names = new Set(
    keys.flatMap((key) => /^filter\.(.*)\.(clean|smudge|process)$/s.exec(key)?.[1] ?? []),
  );
  return [...names].flatMap((name) => {
    if (/[=\uFFFD]/.test(name)) {
      throw new UserError(`The repository's filter '${excerpt(name)}' cannot be switched off. Rename it.`);
    }
    return ['clean=', 'smudge=', 'process=', 'required=false'].map((setting) => `filter.${name}.${setting}`);
  });
}

function linksBack({ root, gitDir }: Folders, workTree: string | undefined): boolean {
  const link = contentOf(join(gitDir, 'gitdir'))?.trimEnd();
  const claimed = link ? dirname(link) : workTree;
  return claimed !== undefined && realPathOf(resolve(gitDir, claimed)) === root;
}

/** All that a layout was read from. Contents rather than times, which are too coarse to show every change. */
function fingerprintOf({ root, gitDir, commonDir }: Folders): string {
  const dotGit = join(root, '.git');
  const files = ['commondir', 'gitdir', 'config.worktree'].map((name) => join(gitDir, name));
  return JSON.stringify([
    [dotGit, gitDir, commonDir].map((path) => statOf(path)?.ino),
    [dotGit, join(commonDir, 'config'), ...files].map(contentOf),
  ]);
}

const statOf = (path: string) => orUndefined(() => statSync(path, { throwIfNoEntry: false }));

export const contentOf = (path: string): string | undefined =>
  statOf(path)?.isFile() ? orUndefined(() => readFileSync(path, 'utf8')) : undefined;
