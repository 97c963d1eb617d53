import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { UserError } from '@plumbline-mcp/kit';
import type { CommandLine } from '@plumbline-mcp/kit/client';
import type { Client } from '../clients/clients.ts';
import { allEntries, inCommonForm } from '../clients/entry.ts';
import { isTable, type Table } from '../clients/format.ts';
import type { Machine } from '../command.ts';
import { findServers, type InstalledServer, ROOT } from '../servers.ts';

const BASIC_VARIABLES =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|LC_ALL|TMPDIR|TZ|(LOCAL)?APPDATA|COMSPEC|HOME(DRIVE|PATH)|PATHEXT|PROGRAMFILES|SYSTEM(DRIVE|ROOT)|TE?MP|USER(NAME|PROFILE))$/i;

/** An application that is started from the desktop never reads the shell's profile. */
const DESKTOP_PATH = '/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin:/usr/sbin:/sbin';

/** Where the client works when it reads this config: in the project that holds it, or else where the user stands. */
export function projectOf(config: string, { cwd, home }: Machine): string {
  if (/^(\.mcp\.json|opencode\.jsonc?)$/.test(basename(config)) && basename(dirname(config)) !== 'opencode')
    return dirname(config);
  const holder = dirname(dirname(config));
  return /^\.(vscode|cursor|codex|gemini)$/.test(basename(dirname(config))) && holder !== home ? holder : cwd;
}

/** The entries that hold in the working directory. */
export function entriesOf(client: Client, content: Table, { cwd }: Machine): [string, Table][] {
  return allEntries(client, content)
    .filter(({ within: [, folder = cwd] }) => folder === cwd)
    .map(({ name, present }) => [name, inCommonForm(client, present)]);
}

/** Which of our servers an entry starts, if any: other people's programs are never run. */
export function ourServer(entry: Table, projects: InstalledServer[] = []): InstalledServer | undefined {
  const project = projects.find(({ bundle }) => [entry.args].flat().includes(bundle));
  if (project) return project;
  const words = [entry.command, entry.args].flat().map((word) => String(word).replaceAll('\\', '/'));
  const line = words.join(' ');
  const isHere = words.includes(resolve(ROOT).replaceAll('\\', '/'));
  return findServers().find(({ name }) => {
    const bundle = `servers/${name}(-\\d[^/]*)?/dist/main\\.cjs|plumbline-mcp[/-](server-)?${name}(?![a-z/])`;
    const installed = `@plumbline-mcp/server-${name}/`;
    const dispatcher = `(plumbline-mcp(@\\S+|-\\d\\S*\\.tgz|\\.cmd)?|cli/bin\\.cjs|git\\+file:\\S+|\\bgit\\S*:\\S*plumbline\\S*) ${name}( |$)`;
    return (
      new RegExp(`${bundle}|${installed}|${dispatcher}`).test(line) ||
      (isHere && line.includes(` -- ${name}`))
    );
  });
}

/** The process that the client would start for this entry. */
export function commandLineOf(client: Client, entry: Table, machine: Machine): Required<CommandLine> {
  const { command, args = [], env = {}, cwd, envFile, env_vars: forwarded } = entry;
  if (typeof command !== 'string') throw new UserError('"command" must be the path of one program.');
  if (!Array.isArray(args) || args.some((word) => typeof word !== 'string')) {
    throw new UserError('"args" must be a list of strings. Put each argument in its own quotes.');
  }
  if (!isTable(env)) throw new UserError('"env" must map names to values.');
  const unquoted = Object.keys(env).find((name) => typeof env[name] !== 'string');
  // Only the editors take numbers and null there.
  if (unquoted && client.variables !== 'editor')
    throw new UserError(`Put the value of ${unquoted} in quotes.`);
  const fill = (text: unknown): string => fillVariables(client, String(text), machine);
  const isDesktop = client.environment === 'desktop';
  const inherited = Object.entries(machine.env).filter(
    ([name, value = '']) =>
      (client.environment === 'all' && !client.strips?.(name, value)) ||
      BASIC_VARIABLES.test(name) ||
      [forwarded].flat().includes(name),
  );
  const file = envFile === undefined ? undefined : resolve(machine.cwd, fill(envFile));
  if (file && !existsSync(file)) throw new UserError(`Its envFile, ${file}, does not exist.`);
  const directory = resolve(machine.cwd, fill(cwd ?? (isDesktop ? sep : '.')));
  if (!existsSync(directory)) throw new UserError(`Its cwd, ${directory}, does not exist.`);

  const isBatchFile = machine.system === 'win32' && /^np[mx]$|\.cmd$/i.test(command);
  const [program = '', ...words] = [...(isBatchFile ? ['cmd', '/c'] : []), command, ...args].map(fill);
  return {
    command: program,
    args: words,
    cwd: directory,
    env: {
      ...Object.fromEntries(inherited),
      ...(isDesktop && machine.system !== 'win32' && { PATH: DESKTOP_PATH }),
      ...(file && parseEnv(readFileSync(file, 'utf8'))),
      // A null takes the variable away.
      ...Object.fromEntries(
        Object.entries(env).map(([name, value]) => [name, value === null ? undefined : fill(value)]),
      ),
    },
  };
}

function fillVariables({ variables }: Client, text: string, { env, cwd, home }: Machine): string {
  if (variables === 'none') return text;
  if (variables === 'braces')
    return text.replaceAll(/\{env:([^}]+)\}/g, (_, name: string) => env[name] ?? '');
  const editorValues: NodeJS.ProcessEnv = {
    userHome: home,
    workspaceFolder: cwd,
    workspaceFolderBasename: basename(cwd),
    pathSeparator: sep,
    '/': sep,
  };
  return text.replaceAll(/\$\{([^}]+?)(?::-([^}]*))?\}/g, (whole, name: string, fallback?: string) => {
    if (variables === 'shell') return env[name] ?? fallback ?? whole;
    return name.startsWith('env:') ? (env[name.slice('env:'.length)] ?? '') : (editorValues[name] ?? whole);
  });
}
