import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type InstalledServer, readJson } from '../src/servers.ts';

/** An argument or a variable in server.json. */
interface Input {
  name?: string;
  valueHint?: string;
  description: string;
  format?: string;
  isRequired?: boolean;
  isRepeated?: boolean;
  isSecret?: boolean;
}

/** A .mcpb is the same on every system, so it has no addon and uses the SQLite of this Node or a later one. */
const NODE_WITH_SQLITE = '>=22.16.0';

export function runMcpb(...args: string[]): string {
  const cli = join(dirname(createRequire(import.meta.url).resolve('@anthropic-ai/mcpb')), 'cli/cli.js');
  return execFileSync(process.execPath, [cli, ...args], { encoding: 'utf8' });
}

/** Packs a built server for Claude Desktop, and returns the file's path. */
export function packMcpb(server: InstalledServer, destination: string): string {
  const manifest = manifestOf(server);
  const file = join(destination, `${manifest.name}-${server.version}.mcpb`);
  const stage = mkdtempSync(join(tmpdir(), 'plumbline-mcpb-'));
  try {
    // The code cache fits only the Node that made it.
    const filter = (path: string): boolean => !path.endsWith('.v8cache');
    for (const path of ['dist', 'LICENSE']) {
      cpSync(join(server.directory, path), join(stage, path), { recursive: true, filter });
    }
    writeFileSync(join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
    runMcpb('pack', stage, file);
    return file;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/** The settings form is made from the arguments and variables that server.json lists. */
function manifestOf({ name, version, directory }: InstalledServer) {
  const { license, engines, optionalDependencies } = readJson(directory, 'package.json');
  const { title, description, packages } = readJson(directory, 'server.json');
  const args: Input[] = packages[0].packageArguments ?? [];
  const variables: Input[] = packages[0].environmentVariables ?? [];
  const filled = (input: Input): string => `\${user_config.${keyOf(input)}}`;
  return {
    manifest_version: '0.3',
    name: `plumbline-mcp-${name}`,
    display_name: `Plumbline ${title ?? name}`,
    version,
    description,
    author: { name: 'The Plumbline authors' },
    license,
    server: {
      type: 'node',
      entry_point: 'dist/main.cjs',
      mcp_config: {
        command: 'node',
        args: [
          `\${__dirname}/dist/main.cjs`,
          ...args.map((input) => (input.name ? `${input.name}=${filled(input)}` : filled(input))),
          '--client=claude-desktop',
        ],
        env: Object.fromEntries(variables.map((input) => [input.name, filled(input)])),
      },
    },
    tools_generated: true,
    prompts_generated: true,
    compatibility: {
      runtimes: { node: optionalDependencies?.['better-sqlite3'] ? NODE_WITH_SQLITE : engines.node },
    },
    user_config: Object.fromEntries([
      ...args.map((input) => field(input, 'directory')),
      ...variables.map((input) => field(input, 'file')),
    ]),
  };
}

const keyOf = ({ name, valueHint = '' }: Input): string =>
  (name ?? valueHint).replace(/^-+/, '').replaceAll('-', '_').toLowerCase();

function field(input: Input, pathType: 'directory' | 'file'): [string, object] {
  const key = keyOf(input);
  return [
    key,
    {
      type: input.format === 'filepath' ? pathType : 'string',
      title: key.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase()),
      description: input.description,
      multiple: input.isRepeated,
      sensitive: input.isSecret,
      // With no default, the server would be given the placeholder itself.
      ...(input.isRequired ? { required: true } : { default: '' }),
    },
  ];
}
