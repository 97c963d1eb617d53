// Files that other programs run, or take commands from, without being asked. Whoever can change one can run anything
// as the user. docs/security.md describes them.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import * as z from 'zod';
import { UserError } from '../common/errors.ts';
import { orUndefined } from '../common/json.ts';
import type { Option } from '../common/options.ts';
import { listSome } from '../common/wording.ts';
import type { Questions } from '../definitions/context.ts';
import { isInside, toAbsolute } from './absolute.ts';
import { gitDirectoriesOf, readGitConfig } from './git-config.ts';
import { pathTable } from './path-table.ts';
import { foldName } from './platform.ts';
import { exists, realPathOf } from './real-path.ts';

const STARTUP_FILES = [
  ...['.profile', '.bashrc', '.bashrc.d/', '.bash_profile', '.bash_login', '.bash_logout', '.bash_aliases'],
  ...['.zshrc', '.zshenv', '.zprofile', '.zlogin', '.zlogout', '.cshrc', '.tcshrc', '.kshrc', '.login'],
  ...[
    '.config/fish/',
    '.config/nushell/',
    'profile.ps1',
    '*_profile.ps1',
    '.xprofile',
    '.xinitrc',
    '.xsessionrc',
  ],
  ...[
    '.gitconfig',
    '.config/git/config',
    '.ssh/config',
    '.ssh/config.d/',
    '.ssh/rc',
    '.ssh/authorized_keys*',
  ],
  ...['.config/autostart/', '.config/systemd/', '.config/environment.d/', '.pam_environment'],
  ...['Library/LaunchAgents/', 'Start Menu/Programs/Startup/', '.vimrc', '.config/nvim/init.*'],
  ...['.claude.json', '.claude/settings*.json', '.claude/hooks/', 'claude_desktop_config.json', '.mcp.json'],
  ...['.codex/config.toml', '.codex/hooks.json', '.gemini/settings.json', '.gemini/extensions/'],
  ...['opencode.json', 'opencode.jsonc', '.opencode/plugin*/', '.config/opencode/plugin*/'],
  ...['.cursor/mcp.json', '.cursor/hooks.json', '.vscode/mcp.json', 'Code/User/mcp.json', 'mcp-config.json'],
  ...[
    'etc/profile',
    'etc/profile.d/',
    'etc/bash.bashrc',
    'etc/zsh/',
    'etc/gitconfig',
    'etc/ssh/',
    'etc/cron*/',
  ],
];

const startupFileAt = pathTable(STARTUP_FILES);

/** The variables that move a folder of the table. */
const MOVED_BY = { '.config': 'XDG_CONFIG_HOME', '.claude': 'CLAUDE_CONFIG_DIR', '.codex': 'CODEX_HOME' };

const HOOK_NAME = /^((pre|post|prepare)-[a-z-]+|[a-z]+-msg|update|reference-transaction|push-to-checkout)$/;

/** The `--allow-startup-files` flag, for a server's `options`. */
export const STARTUP_FILES_OPTION = {
  description: "Change shell profiles, git hooks and clients' configs without asking.",
} as const satisfies Option;

/** A file or folder that is run, and the home or repository that runs it. */
type Target = { path: string; owner: string };

/** Finds start-up files. It remembers what it has read, so make one for each call. */
export class StartupFiles {
  readonly #granted: readonly string[];
  readonly #home = realPathOf(homedir());
  readonly #gitConfigs = [
    ...[join(this.#home, '.gitconfig'), this.#inHome('.config/git/config'), '/etc/gitconfig'],
    ...[process.env.GIT_CONFIG_GLOBAL, process.env.GIT_CONFIG_SYSTEM].flatMap((path) => path || []),
  ];
  readonly #byFolder = new Map<string, Target[]>();
  #ofUser: Target[] | undefined;

  /** `granted` are the folders in which repositories are looked for. */
  constructor(granted: readonly string[]) {
    this.#granted = granted;
  }

  /** If the real path `path` is a start-up file: the home, project or repository whose programs run it. */
  ownerOf(path: string): string | undefined {
    const owner = startupFileAt(path);
    if (owner !== undefined) return owner;
    this.#ofUser ??= this.#userTargets();
    // A repository may keep its hooks outside itself.
    const elsewhere = HOOK_NAME.test(basename(path)) ? this.#granted.flatMap((top) => foldersIn(top, 2)) : [];
    const targets = [dirname(path), ...elsewhere].flatMap((folder) => this.#targetsFrom(folder));
    const folded = foldName(path);
    return [...this.#ofUser, ...targets].find((target) => isInside(target.path, folded))?.owner;
  }

  #inHome(name: string): string {
    const [first = '', ...rest] = name.split('/');
    const moved = process.env[MOVED_BY[first as keyof typeof MOVED_BY]];
    return join(moved || join(this.#home, first), ...rest);
  }

  /** People keep these in a folder of dotfiles, under any name, and link to them. */
  #userTargets(): Target[] {
    const present = STARTUP_FILES.filter((name) => exists(this.#inHome(name.split('/')[0] ?? '')));
    const own = present.map((name) => this.#inHome(name.replace('*', '')));
    const { files, hooksPaths } = readGitConfig(this.#gitConfigs);
    const hooks = hooksPaths.filter((path) => /^([~/]|\w:)/.test(path)).map((path) => toAbsolute(path, sep));
    return targetsAt([...own, ...files, ...hooks], this.#home);
  }

  /** The config files and hooks of the repositories at and above `folder`. */
  #targetsFrom(folder: string): Target[] {
    const known = this.#byFolder.get(folder);
    if (known) return known;
    const above = dirname(folder) === folder ? [] : this.#targetsFrom(dirname(folder));
    const targets = [...this.#targetsOfRepository(folder), ...above];
    this.#byFolder.set(folder, targets);
    return targets;
  }

  #targetsOfRepository(folder: string): Target[] {
    const git = gitDirectoriesOf(folder);
    if (!git) return [];
    const own = [join(git.common, 'config'), join(git.own, 'config.worktree')];
    const { files, hooksPaths } = readGitConfig([...own, ...this.#gitConfigs]);
    // Husky points git at .husky/_, whose scripts run those one folder up.
    const hooks = hooksPaths.flatMap(
      (path) => orUndefined(() => toAbsolute(path.replace(/\/_\/?$/, ''), folder)) ?? [],
    );
    const paths = [
      ...files.filter((file) => !this.#gitConfigs.includes(file)),
      join(git.common, 'hooks'),
      ...hooks,
    ];
    // Changes inside .git have a rule and a flag of their own, and /dev/null or the top folder holds no hooks.
    return targetsAt(paths, folder).filter(
      ({ path }) => !path.split(sep).includes('.git') && !isInside(path, foldName(folder)),
    );
  }
}

const entriesOf = (folder: string) => orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];

function foldersIn(top: string, depth: number): string[] {
  const inside = depth > 0 ? entriesOf(top).filter((entry) => entry.isDirectory()) : [];
  return [top, ...inside.flatMap(({ name }) => foldersIn(join(top, name), depth - 1))];
}

/** Where each path really leads, and where the links inside it do. */
function targetsAt(paths: string[], owner: string): Target[] {
  return paths
    .flatMap((path) => {
      const links = existsSync(join(path, sep))
        ? entriesOf(path).filter((entry) => entry.isSymbolicLink())
        : [];
      return [path, ...links.map(({ name }) => join(path, name))];
    })
    .map((path) => ({ path: foldName(orUndefined(() => realPathOf(path)) ?? path), owner }));
}

/** Returns only if a person agrees. `--unattended` does not answer this question. */
export async function confirmStartupChange(paths: string[], user: Pick<Questions, 'clientCan' | 'elicit'>) {
  const fact = `Other programs run ${listSome(paths)} without asking`;
  const form = z.object({ confirm: z.boolean().default(true).meta({ title: 'Go ahead' }) });
  const answer = user.clientCan.elicit ? await user.elicit(`${fact}. Allow this change?`, form) : undefined;
  if (answer?.action === 'accept' && answer.content.confirm) return;
  throw new UserError(
    answer && answer.action !== 'cancel'
      ? 'The user said no, so nothing was changed. Ask what they want.'
      : `Nothing was changed. ${fact}, so a change needs the user's yes, which this client could not get. ` +
          'Show the user the change to make by hand, or ask them to start the server with --allow-startup-files.',
  );
}
