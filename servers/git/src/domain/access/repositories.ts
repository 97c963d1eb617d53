import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import {
  type Access,
  type CallContext,
  type Directory,
  excerpt,
  isInside,
  OutsideSandboxError,
  type SafePath,
  type Sandbox,
  StartupFiles,
  toAbsolute,
  UserError,
  uptimeMs,
} from '@plumbline-mcp/kit';
import { cleanOutput, GitFailure } from '../git/failure.ts';
import type { Call } from '../git/runner.ts';
import { entryAt } from './arguments.ts';
import type { Layout, Layouts } from './layouts.ts';
import { Repository, type RepositoryDependencies } from './repository.ts';

/** What all callers of one process share. */
export interface Services
  extends Pick<RepositoryDependencies, 'runner' | 'writes' | 'startRecording' | 'allowStartupFiles'> {
  layouts: Layouts;
}

/** The one gate between a caller and a repository, for tools, resources, prompts and completion alike. */
export class Repositories {
  readonly #grant: Sandbox;
  readonly #configured: readonly Directory[];
  readonly #services: Services;

  constructor(grant: Sandbox, configured: readonly Directory[], services: Services) {
    this.#configured = configured;
    this.#grant = grant;
    this.#services = services;
  }

  /** The repository that holds `path`, or else the default one. Its commands end with the call. */
  open(path: string | undefined, ctx?: Context): Promise<Repository> {
    return this.#open(path, callOf(ctx), ctx);
  }

  /** A granted folder for a work tree, outside every git directory. It need not exist. */
  workTreeFolder(given: string, base?: string): SafePath {
    if (/^$|\p{Cc}/u.test(given))
      throw new UserError('The path is empty or holds a control character. Name a folder.');
    const folder = this.#authorize(base ? toAbsolute(given, base) : given, 'write');
    for (let above: string = folder; above !== dirname(above); above = dirname(above)) {
      if (/[\\/](\.git[. ]*|git~1)$/i.test(above) || looksLikeGitDir(above)) {
        throw new UserError(`${excerpt(given)} is inside git's own folder. Name another.`);
      }
    }
    if (!this.#services.allowStartupFiles && new StartupFiles([]).ownerOf(folder) !== undefined) {
      throw new UserError(
        `Other programs run what is in ${folder} without asking. Name another folder, or ask the user to start the server with --allow-startup-files.`,
      );
    }
    return folder;
  }

  /** A granted path, which may lie outside every repository. */
  readable(given: string, base: string): SafePath {
    return this.#authorize(toAbsolute(given, base));
  }

  /** Runs a command that makes a repository in `folder`, its last argument. */
  create(folder: SafePath, args: string[], ctx: Context): Promise<string> {
    const { runner, writes } = this.#services;
    // Outside any repository, whose config would otherwise apply.
    const context = { ...callOf(ctx), cwd: parse(folder).root };
    return writes.run(folder, async () => {
      await runner.requireUsableGit(context.cwd);
      const { succeeded, messages } = await runner.change(context, [...args, folder]);
      if (!succeeded) throw new GitFailure(args[0] ?? '', messages);
      return cleanOutput(messages);
    });
  }

  /** The granted folders that are repositories, and the repositories directly inside the others. */
  known(): string[] {
    return repositoriesIn(this.#grant.directories);
  }

  async #open(path: string | undefined, call: Call, user?: Context): Promise<Repository> {
    const { layouts, ...services } = this.#services;
    const folder = this.#authorize(path || this.#defaultFolder());
    const layout = await layouts.find(folder, (root) => this.#authorize(root), call);
    this.#checkStorage(layout);
    const isInWorkTree = isInside(layout.root, folder) && !isInside(layout.gitDir, folder);
    const open = (other: string, { signal, heartbeat }: Call) =>
      this.#open(other, { signal, heartbeat }, user);
    return new Repository(layout, isInWorkTree ? folder : layout.root, { ...services, call, user, open });
  }

  #authorize(path: string, access: Access = 'read'): SafePath {
    const allowed = this.#grant.directories.map(({ real }) => `'${real}'`).join(', ');
    if (!allowed) {
      const advice = 'Ask the user to start the server with --repository DIR, or to give the client a root.';
      throw new UserError(
        [`Access denied - no directories are allowed. ${advice}`, ...this.#grant.notes].join('\n'),
      );
    }
    try {
      return this.#grant.resolve(path, access);
    } catch (error) {
      if (!(error instanceof OutsideSandboxError)) throw error;
      const denial = `Repository path '${excerpt(path, 500)}' is outside the allowed repository ${allowed}.`;
      const advice = 'Work there, or ask the user to add this one with --repository.';
      throw new UserError([`${denial} ${advice}`, ...this.#grant.notes].join('\n'));
    }
  }

  /** A `.git` file can name any repository on the machine. One outside the grant must name this folder too. */
  #checkStorage({ root, gitDir, commonDir, isLinkedBack }: Layout): void {
    const grant = this.#grant;
    if (isLinkedBack && isInside(commonDir, gitDir)) return;
    const outside = [gitDir, commonDir].find((directory) => !grant.allows(directory, 'read'));
    if (outside === undefined) return;
    throw new UserError(
      `Access denied - ${root} keeps its history in ${outside}, outside the allowed repositories. ` +
        'Ask the user to add that folder with --repository.',
    );
  }

  /** The only repository of `--repository`, wherever the client's roots point. Without that flag, the only one granted. */
  #defaultFolder(): string {
    const all = this.#grant.directories;
    const named = all.filter(({ real }) => this.#configured.some((directory) => directory.real === real));
    const directories = named.length > 0 ? named : all;
    const known = repositoriesIn(directories);
    const granted = directories.map(({ real }) => real);
    const [only, ...others] = known.length > 0 ? known : granted;
    // With nothing granted, any path gets the refusal that says so.
    if (others.length === 0) return only ?? '.';
    throw new UserError(
      `repo_path is needed here. Pass one of ${excerpt([only, ...others].join(', '), 2000)}.`,
    );
  }
}

type Context = Pick<CallContext, 'signal' | 'progress' | 'clientCan' | 'elicit' | 'caller'>;

function callOf(ctx: Context | undefined): Call {
  if (!ctx) return {};
  const startedAt = uptimeMs();
  const seconds = (): number => Math.round((uptimeMs() - startedAt) / 1000);
  return {
    signal: ctx.signal,
    heartbeat: (message) => ctx.signal.aborted || ctx.progress(seconds(), undefined, message),
  };
}

function repositoriesIn(directories: readonly Directory[]): string[] {
  const found = directories.flatMap(({ real }) =>
    looksLikeRepository(real) ? [real] : foldersIn(real).filter(looksLikeRepository),
  );
  return [...new Set(found)].sort();
}

const looksLikeRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || looksLikeGitDir(folder);

const looksLikeGitDir = (folder: string): boolean =>
  ['HEAD', 'objects'].every((name) => existsSync(join(folder, name)));

function foldersIn(directory: string): string[] {
  try {
    // Not by the listing's own types, which on Windows call the folders of Dropbox and OneDrive links.
    return readdirSync(directory)
      .map((name) => join(directory, name))
      .filter((path) => entryAt(path)?.isDirectory());
  } catch {
    return [];
  }
}

export function requireEmptyFolder(folder: SafePath): void {
  if (!existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0)) return;
  throw new UserError(`Nothing was changed: ${folder} exists and is not an empty folder. Name a new one.`);
}
