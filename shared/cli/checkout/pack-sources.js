// Puts all that `new` copies into one file for the root's tarball. npx unpacks a tarball three times before it starts a
// server, and as a thousand small files these would take most of that time.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('../../..', import.meta.url)));

const METADATA = ['package.json', 'server.json', 'tsconfig.json', 'README.md', 'LICENSE'];

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesAt(`${path}/${name}`));
}

const paths = [
  ...['package.json', 'biome.json', 'tsconfig.base.json', 'shared/cli/package.json', 'shared/cli/templates'],
  ...readdirSync('servers').flatMap((name) =>
    ['src', 'test', ...METADATA].map((part) => `servers/${name}/${part}`),
  ),
  ...readdirSync('shared')
    .filter((name) => name !== 'cli')
    .flatMap((name) => ['src', 'bundle', 'dist', ...METADATA].map((part) => `shared/${name}/${part}`)),
];
// Latin-1 keeps every byte.
const files = paths.flatMap(filesAt).map((path) => [path, readFileSync(path, 'latin1')]);
writeFileSync('shared/cli/dist/sources.json', JSON.stringify(Object.fromEntries(files)));
