import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson } from '../servers.ts';
import { type Files, manualOf, serverFiles, tsconfigOf } from './files.ts';

/** The clone of Plumbline that `directory` lies in, if any. */
export function checkoutAround(directory: string): string | undefined {
  const isCheckout = ['package.json', 'shared/kit/package.json', 'test/contract'].every((path) =>
    existsSync(join(directory, path)),
  );
  if (isCheckout && readJson(directory, 'package.json').workspaces) return directory;
  return dirname(directory) === directory ? undefined : checkoutAround(dirname(directory));
}

export function workspaceFiles(source: string, name: string, checkout: string): Files {
  const naming = { packageName: `@plumbline-mcp/server-${name}`, command: `plumbline-mcp-${name}` };
  return {
    ...serverFiles(source, naming, () => ({ license: 'MIT', files: ['dist', 'TOOLS.md', 'server.json'] })),
    LICENSE: readFileSync(join(checkout, 'LICENSE')),
    'tsconfig.json': tsconfigOf(source),
    'README.md': `# ${name}\n\nRun it with \`npm start -s -- ${name}\`.\n\n${manualOf(source)}`,
  };
}
