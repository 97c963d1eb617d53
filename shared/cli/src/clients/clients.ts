import { existsSync, readdirSync } from 'node:fs';
import { basename, posix, win32 } from 'node:path';
import { excerpt, UsageError } from '@plumbline-mcp/kit';
import type { Host } from '../command.ts';
import type { Format, Table } from './format.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';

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
  /** How much of the user's environment a server gets: all, a few basics, or those with the system's PATH. */
  environment: 'all' | 'basic' | 'desktop';
  /** The `${…}` forms that it fills in. */
  variables: 'none' | 'shell' | 'editor';
  /** How long it waits for a server, unless `startLimit` says otherwise. */
  startSeconds: number;
  /** The user's own setting for that, in seconds. */
  startLimit?(entry: Table, host: Host): number;
  /** The config that holds for all of the user's projects. */
  file(host: Host): string;
}

const strictJson = { format: json({ allowTrailingComma: false }), isStrict: true, section: 'mcpServers' };
const editor = {
  format: json({ allowTrailingComma: true }),
  isStrict: false,
  fields: { type: 'stdio' },
  environment: 'all',
  variables: 'editor',
  startSeconds: 60,
} as const;

export const CLIENTS: Client[] = [
  {
    ...strictJson,
    name: 'claude-desktop',
    title: 'Claude Desktop',
    fields: {},
    environment: 'desktop',
    variables: 'none',
    startSeconds: 60,
    file: (host) => under(host, storeSettings(host) ?? settings(host), 'Claude/claude_desktop_config.json'),
  },
  {
    ...strictJson,
    name: 'claude-code',
    title: 'Claude Code',
    fields: { type: 'stdio' },
    environment: 'all',
    variables: 'shell',
    startSeconds: 30,
    startLimit: (_entry, { env }) => Number(env.MCP_TIMEOUT) / 1000,
    file: (host) => under(host, host.env.CLAUDE_CONFIG_DIR || host.home, '.claude.json'),
  },
  {
    ...editor,
    name: 'vscode',
    title: 'VS Code',
    section: 'servers',
    file: (host) => under(host, settings(host), 'Code/User/mcp.json'),
  },
  {
    ...editor,
    name: 'cursor',
    title: 'Cursor',
    section: 'mcpServers',
    file: (host) => under(host, host.home, '.cursor/mcp.json'),
  },
  {
    name: 'codex',
    title: 'Codex',
    format: toml,
    isStrict: false,
    section: 'mcp_servers',
    fields: {},
    environment: 'basic',
    variables: 'none',
    startSeconds: 10,
    startLimit: (entry) => Number(entry.startup_timeout_sec ?? Number(entry.startup_timeout_ms) / 1000),
    file: (host) => under(host, host.env.CODEX_HOME || under(host, host.home, '.codex'), 'config.toml'),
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
  return isPortable ? { ...client, ...strictJson, variables: 'shell' } : client;
}

function under({ system }: Host, ...parts: string[]): string {
  return (system === 'win32' ? win32 : posix).join(...parts);
}

/** Where desktop applications keep their settings. */
function settings(host: Host): string {
  const { system, env, home } = host;
  if (system === 'win32') return env.APPDATA || under(host, home, 'AppData/Roaming');
  if (system === 'darwin') return under(host, home, 'Library/Application Support');
  return env.XDG_CONFIG_HOME || under(host, home, '.config');
}

/** Installed as a Windows package, Claude Desktop reads a private copy of the settings folder. */
function storeSettings(host: Host): string | undefined {
  if (host.system !== 'win32' || !host.env.LOCALAPPDATA) return undefined;
  const packages = under(host, host.env.LOCALAPPDATA, 'Packages');
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => under(host, packages, name, 'LocalCache/Roaming'))
    .find((directory) => existsSync(under(host, directory, 'Claude')));
}
