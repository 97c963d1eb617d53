import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { readJson } from '../servers.ts';

/** A project's files by their paths. */
export type Files = Record<string, string | Buffer>;

export interface Naming {
  packageName: string;
  /** Of the bin, and of the server as it introduces itself. */
  command: string;
}

export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The code, tests and metadata of the server in `source`, under a new name, with changes to its package.json. */
export function serverFiles(
  source: string,
  { packageName, command }: Naming,
  adapt: (manifest: { devDependencies: object; optionalDependencies?: object }) => object,
): Files {
  const files: Files = {};
  for (const folder of ['src', 'test']) {
    for (const file of readdirSync(join(source, folder), { recursive: true, encoding: 'utf8' })) {
      const path = join(source, folder, file);
      if (!statSync(path).isFile()) continue;
      const bytes = readFileSync(path);
      // Some messages carry the name of the official server, which programs match. A fork signs its own.
      const renamed =
        file.endsWith('.ts') &&
        String(bytes).replaceAll(`mcp-server-${basename(source)} query`, `${command} query`);
      files[`${folder}/${file.replaceAll(sep, '/')}`] = renamed || bytes;
    }
  }
  if (existsSync(join(source, 'LICENSE'))) files.LICENSE = readFileSync(join(source, 'LICENSE'));
  files['src/server.ts'] = String(files['src/server.ts']).replace(
    /^ {2}name: '.*',$/m,
    `  name: '${command}',`,
  );

  const version = '0.0.0';
  const listing = readJson(source, 'server.json');
  const mcpName = `com.example/${command}`;
  const packages = [{ ...listing.packages[0], identifier: packageName, version }];
  files['server.json'] = jsonFile({ ...listing, name: mcpName, version, packages });

  const { description, license, engines, devDependencies, optionalDependencies, plumbline } = readJson(
    source,
    'package.json',
  );
  const manifest = {
    name: packageName,
    mcpName,
    version,
    description,
    license,
    type: 'module',
    engines,
    bin: { [command]: 'dist/main.cjs' },
    files: ['dist', 'server.json'],
    scripts: { build: 'plumbline-bundle', dev: 'plumbline-dev', typecheck: 'tsc' },
    devDependencies,
    optionalDependencies,
    plumbline,
  };
  files['package.json'] = jsonFile({ ...manifest, ...adapt(manifest) });
  return files;
}

/** A server's README without its title, and without the command and the links that the copy lacks. */
export function manualOf(source: string): string {
  return readFileSync(join(source, 'README.md'), 'utf8')
    .replace(/^# .*\s+/, '')
    .replace(/^To add it to Claude Desktop.*?```\n\n/ms, '')
    .replaceAll(/\[([^\]]+)\]\((?:\.\.\/|TOOLS\.md)[^)]*\)/g, '$1');
}

/** A server's tsconfig.json. The template has none of its own. */
export function tsconfigOf(source: string): string {
  const file = join(source, 'tsconfig.json');
  if (existsSync(file)) return readFileSync(file, 'utf8');
  return '{ "extends": "../../tsconfig.base.json", "include": ["src"] }\n';
}
