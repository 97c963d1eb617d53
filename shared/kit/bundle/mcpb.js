import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/**
 * An argument or a variable in server.json.
 * @typedef {{ name?: string, valueHint?: string, description: string, format?: string, default?: string, isRequired?: boolean, isRepeated?: boolean, isSecret?: boolean }} Input
 */

/** @param {string[]} path */
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** A .mcpb is the same on every system, so it has no addon and uses the SQLite of this Node or a later one. */
const NODE_WITH_SQLITE = '>=22.16.0';

/** @param {string[]} args */
export function runMcpb(...args) {
  const cli = join(
    dirname(createRequire(resolve('package.json')).resolve('@anthropic-ai/mcpb')),
    'cli/cli.js',
  );
  return execFileSync(process.execPath, [cli, ...args], { encoding: 'utf8' });
}

/**
 * Packs a built server for Claude Desktop, and returns the file's path.
 * @param {string} directory
 * @param {string} destination
 */
export function packMcpb(directory, destination) {
  const manifest = manifestOf(directory);
  const file = join(destination, `${manifest.name}-${manifest.version}.mcpb`);
  const stage = mkdtempSync(join(tmpdir(), 'plumbline-mcpb-'));
  try {
    // The code cache fits only the Node that made it.
    const filter = (/** @type {string} */ path) => !path.endsWith('.v8cache');
    for (const path of ['dist', 'LICENSE'].filter((name) => existsSync(join(directory, name)))) {
      cpSync(join(directory, path), join(stage, path), { recursive: true, filter });
    }
    writeFileSync(join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
    runMcpb('pack', stage, file);
    return file;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/**
 * The settings form is made from the arguments and variables that server.json lists.
 * @param {string} directory
 */
function manifestOf(directory) {
  const {
    name: packageName,
    bin,
    version,
    author,
    license,
    engines,
    optionalDependencies,
  } = readJson(directory, 'package.json');
  const { title, description, packages } = readJson(directory, 'server.json');
  const [name] = Object.keys(bin);
  const isOurs = packageName.startsWith('@plumbline-mcp/');
  /** @type {Input[]} */
  const args = packages[0].packageArguments ?? [];
  /** @type {Input[]} */
  const variables = packages[0].environmentVariables ?? [];
  const filled = (/** @type {Input} */ input) => `\${user_config.${keyOf(input)}}`;
  return {
    manifest_version: '0.3',
    name,
    display_name: `${isOurs ? 'Plumbline ' : ''}${title ?? name}`,
    version,
    description,
    author: { name: author?.name ?? author ?? `The ${isOurs ? 'Plumbline' : name} authors` },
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

/** @param {Input} input */
const keyOf = ({ name, valueHint = '' }) =>
  (name ?? valueHint).replace(/^-+/, '').replaceAll('-', '_').toLowerCase();

/**
 * @param {Input} input
 * @param {'directory' | 'file'} pathType
 */
function field(input, pathType) {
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
      ...(input.isRequired ? { required: true } : { default: input.default ?? '' }),
    },
  ];
}
