import { existsSync, readdirSync } from 'node:fs';
import { basename, posix, win32 } from 'node:path';
import { excerpt, toAbsolute, UsageError } from '@plumbline-mcp/kit';
import type { Machine } from '../command.ts';
import type { Format, Table } from './format.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';

export type Token = { variable?: string | undefined; value?: string | undefined };

export interface Client {
  name: string;
  title: string;
  format: Format;
  /** Whether the client itself stumbles over comments and byte order marks. */
  isStrict: boolean;
  /** The key under which its servers are listed. */
  section: string;
  /** What each entry has beside its command. */
  fields: Record<string, string>;
  /** Whether the command and its arguments are one list, with the variables under `environment`. */
  hasCommandList?: boolean;
  /** The entry for a server on HTTP, with a bearer token or the variable that holds one. Undefined if the config takes none. */
  remote?(url: string, token: Token): Table;
  /** Whether it names the folder that it works in as a root. */
  sendsRoots: boolean;
  /** How much of the user's environment a server gets: all, a few basics, or those with the system's PATH. */
  environment: 'all' | 'basic' | 'desktop';
  /** Whether it takes this variable for a secret, and passes it on only if the entry names it. */
  strips?(name: string, value: string): boolean;
  /** What it fills in: `${NAME}`, `${env:NAME}` and the workspace, or `{env:NAME}`. */
  variables: 'none' | 'shell' | 'editor' | 'braces';
  /** How long it waits for a server, unless `startLimit` says otherwise. */
  startSeconds: number;
  /** The user's own setting for that, in seconds. */
  startLimit?(entry: Table, machine: Machine): number;
  /** The config that holds for all of the user's projects. */
  file(machine: Machine): string;
}

/** `refer` spells a variable as the client fills it in. */
function bearer({ variable, value }: Token, refer: (variable: string) => string): Table {
  const token = variable ? refer(variable) : value;
  return token ? { headers: { Authorization: `Bearer ${token}` } } : {};
}

const typedHttp: Client['remote'] = (url, token) => ({
  type: 'http',
  url,
  ...bearer(token, (name) => `\${${name}}`),
});

const strictJson = { format: json({ allowTrailingComma: false }), isStrict: true, section: 'mcpServers' };
const editor = {
  format: json({ allowTrailingComma: true }),
  isStrict: false,
  fields: { type: 'stdio' },
  environment: 'all',
  variables: 'editor',
  sendsRoots: true,
  startSeconds: 60,
} as const;

export const CLIENTS: Client[] = [
  {
    ...strictJson,
    name: 'claude-desktop',
    title: 'Claude Desktop',
    fields: {},
    sendsRoots: false,
    environment: 'desktop',
    variables: 'none',
    startSeconds: 60,
    file: (machine) =>
      under(machine, storeSettings(machine) ?? settings(machine), 'Claude/claude_desktop_config.json'),
  },
  {
    ...strictJson,
    name: 'claude-code',
    title: 'Claude Code',
    fields: { type: 'stdio' },
    remote: typedHttp,
    sendsRoots: true,
    environment: 'all',
    variables: 'shell',
    startSeconds: 30,
    startLimit: (_entry, { env }) => Number(env.MCP_TIMEOUT) / 1000,
    file: (machine) => under(machine, machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json'),
  },
  {
    ...editor,
    name: 'vscode',
    title: 'VS Code',
    section: 'servers',
    remote: (url, token) => ({ type: 'http', url, ...bearer(token, (name) => `\${env:${name}}`) }),
    file: (machine) => under(machine, settings(machine), 'Code/User/mcp.json'),
  },
  {
    ...editor,
    name: 'cursor',
    title: 'Cursor',
    section: 'mcpServers',
    remote: (url, token) => ({ url, ...bearer(token, (name) => `\${env:${name}}`) }),
    file: (machine) => under(machine, machine.home, '.cursor/mcp.json'),
  },
  {
    name: 'codex',
    title: 'Codex',
    format: toml,
    isStrict: false,
    section: 'mcp_servers',
    fields: {},
    remote: (url, { variable, value }) => ({
      url,
      ...(variable && { bearer_token_env_var: variable }),
      ...(value && { http_headers: { Authorization: `Bearer ${value}` } }),
    }),
    sendsRoots: false,
    environment: 'basic',
    variables: 'none',
    startSeconds: 10,
    startLimit: (entry) => Number(entry.startup_timeout_sec ?? Number(entry.startup_timeout_ms) / 1000),
    file: (machine) =>
      under(machine, machine.env.CODEX_HOME || under(machine, machine.home, '.codex'), 'config.toml'),
  },
  {
    ...strictJson,
    name: 'gemini',
    title: 'Gemini CLI',
    isStrict: false,
    fields: {},
    remote: typedHttp,
    sendsRoots: true,
    environment: 'all',
    strips: (name, value) => /AUTH|CERT|KEY|PASSWORD/i.test(name) || /:\/\/[^/]*:[^/]*@/.test(value),
    variables: 'shell',
    startSeconds: 60,
    startLimit: (entry) => Number(entry.timeout) / 1000,
    file: (machine) => under(machine, machine.env.GEMINI_CLI_HOME || machine.home, '.gemini/settings.json'),
  },
  {
    ...editor,
    name: 'opencode',
    title: 'opencode',
    section: 'mcp',
    fields: { type: 'local' },
    hasCommandList: true,
    remote: (url, token) => ({ type: 'remote', url, ...bearer(token, (name) => `{env:${name}}`) }),
    variables: 'braces',
    startSeconds: 30,
    startLimit: (entry) => Number(entry.timeout) / 1000,
    file(machine) {
      // It keeps to the XDG layout on every system.
      const base = machine.env.XDG_CONFIG_HOME || under(machine, machine.home, '.config');
      const file = under(machine, base, 'opencode/opencode.json');
      return existsSync(`${file}c`) ? `${file}c` : file;
    },
  },
];

export const CLIENT_NAMES = CLIENTS.map(({ name }) => name).join(', ');

export function findClient(name: string | undefined): Client {
  const client = CLIENTS.find((candidate) => candidate.name === name);
  if (client) return client;
  const problem = name === undefined ? 'Name a client' : `Unknown client "${excerpt(name)}"`;
  throw new UsageError(`${problem}; choose one of ${CLIENT_NAMES}.`);
}

/** VS Code also reads two portable files, which are laid out like Claude Code's. */
export function asReaderOf(path: string, client: Client): Client {
  const isPortable = client.name === 'vscode' && ['.mcp.json', 'mcp-config.json'].includes(basename(path));
  return isPortable ? { ...client, ...strictJson, variables: 'shell', remote: typedHttp } : client;
}

function under({ system }: Machine, ...parts: string[]): string {
  return (system === 'win32' ? win32 : posix).join(...parts);
}

/** Where desktop applications keep their settings. */
function settings(machine: Machine): string {
  const { system, env, home } = machine;
  if (system === 'win32') return env.APPDATA || under(machine, home, 'AppData/Roaming');
  if (system === 'darwin') return under(machine, home, 'Library/Application Support');
  return env.XDG_CONFIG_HOME || under(machine, home, '.config');
}

/** Installed as a Windows package, Claude Desktop reads a private copy of the settings folder. */
function storeSettings(machine: Machine): string | undefined {
  if (machine.system !== 'win32' || !machine.env.LOCALAPPDATA) return undefined;
  const packages = under(machine, machine.env.LOCALAPPDATA, 'Packages');
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => under(machine, packages, name, 'LocalCache/Roaming'))
    .find((directory) => existsSync(under(machine, directory, 'Claude')));
}

/** The configs that a command works on: those of the clients named, or of all, or the one in --file. */
export function chosenConfigs(command: string, names: string[], file: string | undefined, machine: Machine) {
  const named = names.map(findClient);
  if (file !== undefined && named.length !== 1)
    throw new UsageError(`Name the one client that reads this file, as in: ${command} cursor --file FILE.`);
  return (named.length > 0 ? named : CLIENTS).map((client) => {
    const path = file ? toAbsolute(file, machine.cwd) : client.file(machine);
    return { client: asReaderOf(path, client), path };
  });
}
