import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import {
  type CallContext,
  type Directory,
  excerpt,
  isInside,
  type Queues,
  type SafePath,
  Sandbox,
  toDirectory,
  UserError,
} from '@plumbline-mcp/kit';
import type { Call, Runner } from '../git/runner.ts';
import type { Grant } from './grant.ts';
import type { Layout, Layouts } from './layouts.ts';
import { Repository } from './repository.ts';

/** What all callers of one process share. */
export interface Machinery {
  runner: Runner;
  layouts: Layouts;
  writes: Queues;
}

/** The one gate between a caller and a repository, for tools, resources, prompts and completion alike. */
export class Repositories {
  readonly #grant: Grant;
  readonly #configured: readonly Directory[];
  readonly #machinery: Machinery;

  constructor(grant: Grant, configured: readonly Directory[], machinery: Machinery) {
    this.#configured = configured;
    this.#grant = grant;
    this.#machinery = machinery;
  }

  /** The repository that holds `spelling`, or else the default one. Its commands end with the call. */
  open(spelling: string | undefined, ctx?: Pick<CallContext, 'signal' | 'progress'>): Promise<Repository> {
    const startedAt = performance.now();
    const seconds = (): number => Math.round((performance.now() - startedAt) / 1000);
    const call: Call = ctx
      ? { signal: ctx.signal, heartbeat: (message) => ctx.progress(seconds(), undefined, message) }
      : {};
    return this.#open(spelling, call);
  }

  /** The granted folders that are repositories, and the repositories directly inside the others. */
  known(): string[] {
    return this.#grant === 'anywhere' ? [] : repositoriesIn(this.#grant.directories);
  }

  async #open(spelling: string | undefined, call: Call): Promise<Repository> {
    const { runner, layouts, writes } = this.#machinery;
    const folder = this.#admit(spelling || this.#defaultFolder());
    const layout = await layouts.find(folder, (root) => this.#admit(root), call);
    this.#checkStorage(layout);
    const isInWorkTree = isInside(layout.root, folder) && !isInside(layout.gitDir, folder);
    const open = (other: string) => this.#open(other, call);
    return new Repository(layout, isInWorkTree ? folder : layout.root, { runner, writes, call, open });
  }

  #admit(spelling: string): SafePath {
    if (this.#grant === 'anywhere') {
      const { real } = toDirectory(spelling);
      return new Sandbox([toDirectory(parse(real).root)]).resolve(real);
    }
    const allowed = this.#grant.directories.map(({ real }) => `'${real}'`).join(', ');
    try {
      return this.#grant.resolve(spelling);
    } catch (error) {
      if (!allowed || !(error instanceof UserError) || !error.message.includes('outside allowed'))
        throw error;
      const denial = `Repository path '${excerpt(spelling, 500)}' is outside the allowed repository ${allowed}.`;
      const advice = 'Work there, or ask the user to add this one with --repository or as a root.';
      throw new UserError([`${denial} ${advice}`, ...this.#grant.notes].join('\n'));
    }
  }

  /** A `.git` file can name any repository on the machine. One outside the grant must name this folder too. */
  #checkStorage({ root, gitDir, commonDir, isAcknowledged }: Layout): void {
    const grant = this.#grant;
    if (grant === 'anywhere' || (isAcknowledged && isInside(commonDir, gitDir))) return;
    const outside = [gitDir, commonDir].find((directory) => !grant.allows(directory, 'read'));
    if (outside === undefined) return;
    throw new UserError(
      `Access denied - ${root} keeps its history in ${outside}, outside the allowed repositories. ` +
        'Ask the user to add that folder with --repository.',
    );
  }

  /** The only repository of `--repository`, wherever the client's roots point. Without that flag, the only one granted. */
  #defaultFolder(): string {
    const all = this.#grant === 'anywhere' ? [] : this.#grant.directories;
    const named = all.filter(({ real }) => this.#configured.some((directory) => directory.real === real));
    const directories = named.length > 0 ? named : all;
    const known = repositoriesIn(directories);
    const granted = directories.map(({ real }) => real);
    const [only, ...others] = known.length > 0 ? known : granted;
    if (only !== undefined && others.length === 0) return only;
    // With nothing granted, the sandbox has the words for any path.
    if (only === undefined && this.#grant !== 'anywhere') return '.';
    const choices = only ? `one of ${excerpt([only, ...others].join(', '), 2000)}` : "a repository's folder";
    throw new UserError(`repo_path is needed here. Pass ${choices}.`);
  }
}

function repositoriesIn(directories: readonly Directory[]): string[] {
  const found = directories.flatMap(({ real }) =>
    looksLikeRepository(real) ? [real] : foldersIn(real).filter(looksLikeRepository),
  );
  return [...new Set(found)].sort();
}

const looksLikeRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || ['HEAD', 'objects'].every((name) => existsSync(join(folder, name)));

function foldersIn(directory: string): string[] {
  try {
    const entries = readdirSync(directory, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(directory, name));
  } catch {
    return [];
  }
}
