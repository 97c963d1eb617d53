import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { excerpt, UsageError } from '@plumbline-mcp/kit';

/** One call that shows a server at work. `{directory}` and `{page}` stand for a scratch folder and a local web page. */
export interface Demo {
  args: string[];
  tool: string;
  arguments: Record<string, unknown>;
}

export interface InstalledServer {
  name: string;
  description: string;
  version: string;
  directory: string;
  bundle: string;
  demo?: Demo;
  /** It reaches only the folders on its command line, or else the client's roots. */
  needsGrant?: boolean;
  /** On HTTP it takes a token even on loopback. */
  needsToken?: boolean;
}

/** The package's root, which is three folders above both src/ and dist/. */
export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export function readJson(...path: string[]) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function findServers(): InstalledServer[] {
  return readdirSync(join(ROOT, 'servers')).flatMap((name) => {
    const directory = join(ROOT, 'servers', name);
    const bundle = join(directory, 'dist/main.cjs');
    if (!existsSync(bundle)) return [];
    const { description, version, plumbline } = readJson(directory, 'package.json');
    return [{ name, description, version, directory, bundle, ...plumbline }];
  });
}

export function findServer(name: string | undefined): InstalledServer {
  const server = findServers().find((candidate) => candidate.name === name);
  if (!server) throw unknownServer(name);
  return server;
}

export function unknownServer(name: string | undefined): UsageError {
  const problem = name === undefined ? 'Name a server' : `Unknown server "${excerpt(name)}"`;
  const names = findServers().map((server) => server.name);
  return new UsageError(`${problem}; choose one of ${names.join(', ')}.`);
}
