import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Machine } from '../command.ts';
import { npm } from '../npm.ts';
import { readJson } from '../servers.ts';
import { type Files, jsonFile, manualOf, serverFiles, tsconfigOf } from './files.ts';

const TOOLS = ['@biomejs/biome', '@types/node', 'fast-check', 'typescript', 'vitest'];

export const MCPB = '@anthropic-ai/mcpb';

export const SCRIPTS = {
  build: 'plumbline-bundle',
  dev: 'plumbline-dev',
  start: 'plumbline-bundle && node dist/main.cjs',
  test: 'plumbline-bundle && vitest run',
  typecheck: 'tsc',
  lint: 'biome check --error-on-warnings',
  format: 'biome check --write',
  mcpb: 'plumbline-bundle --mcpb',
  prepack: 'plumbline-bundle',
};

const VITEST_CONFIG = `import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Tests start real processes. These limits only catch a hang.
  test: { testTimeout: 60_000, hookTimeout: 120_000, expect: { poll: { timeout: 15_000, interval: 20 } } },
});
`;

/** A project that needs nothing of ours from a registry: it carries our packages as tarballs. */
export function standaloneFiles(
  root: string,
  source: string,
  name: string,
  choose: (files: Files) => Files,
  machine: Machine,
): Files {
  const versions = readJson(root, 'package.json').devDependencies;
  const { customConditions: _, ...compilerOptions } = readJson(root, 'tsconfig.base.json').compilerOptions;
  const { extends: _extends, ...own } = parse(tsconfigOf(source));
  const { vcs: _vcs, ...biome } = readJson(root, 'biome.json');
  const all: Files = {
    ...serverFiles(
      source,
      { packageName: name, command: name },
      ({ devDependencies, optionalDependencies }) => ({
        scripts: SCRIPTS,
        devDependencies: sorted({
          ...Object.fromEntries(TOOLS.map((tool) => [tool, versions[tool]])),
          [MCPB]: readJson(root, 'shared/cli/package.json').devDependencies[MCPB],
          ...devDependencies,
        }),
        // npm warns of each install script that is not named. An addon needs its script, and esbuild does not.
        allowScripts: {
          ...Object.fromEntries(Object.keys(optionalDependencies ?? {}).map((addon) => [addon, true])),
          esbuild: false,
        },
        plumbline: undefined,
      }),
    ),
    '.gitignore': 'node_modules/\ndist/\n*.mcpb\n',
    'tsconfig.json': jsonFile({ ...own, compilerOptions: { ...compilerOptions, ...own.compilerOptions } }),
    'biome.json': jsonFile({
      ...biome,
      files: { includes: ['**', '!dist', '!**/*.md', '!**/fixtures'] },
      json: { formatter: { expand: 'always' } },
    }),
    'vitest.config.ts': VITEST_CONFIG,
    'README.md':
      readme(name) +
      manualOf(source)
        .replaceAll(/node \S+start\.js config (\S+) \S+/g, 'plumbline-mcp config $1 .')
        .replaceAll(
          /(npm start -s --|node shared\/cli\/checkout\/start\.js) [a-z][a-z-]*/g,
          'npm start -s --',
        ),
  };
  // A server's tour is played only by the contract of the monorepo.
  if (!Object.values(all).some((text) => text.includes("'./tour.ts'"))) delete all['test/tour.ts'];
  const files = choose(all);
  const manifest = JSON.parse(String(files['package.json']));
  for (const dependency of Object.keys(manifest.devDependencies)) {
    if (!dependency.startsWith('@plumbline-mcp/')) continue;
    const { path, bytes } = pack(join(root, 'shared', basename(dependency)), machine);
    manifest.devDependencies[dependency] = `file:${path}`;
    files[path] = bytes;
  }
  return { ...files, 'package.json': jsonFile(manifest) };
}

const sorted = (table: object): object =>
  Object.fromEntries(Object.entries(table).sort(([a], [b]) => a.localeCompare(b, 'en')));

export function pack(directory: string, machine: Machine): { path: string; bytes: Buffer } {
  const scratch = mkdtempSync(join(tmpdir(), 'plumbline-kit-'));
  try {
    npm(['pack', '--ignore-scripts', directory], scratch, machine);
    const [file = ''] = readdirSync(scratch);
    return { path: `vendor/${file}`, bytes: readFileSync(join(scratch, file)) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const readme = (name: string): string => `# ${name}

An MCP server built on the Plumbline kit. It needs Node 20.19 or later.

| Command | What it does |
|---|---|
| \`npm install\` | Installs the tools, and the kit from \`vendor/\`. Commit that folder |
| \`npm test\` | Builds the server and tests it through a real client |
| \`npm run dev\` | Runs it from source, and restarts on a save. With \`-- --inspector\`, opens the MCP Inspector on it |
| \`npm run build\` | Builds \`dist/main.cjs\` |
| \`npm start -s -- --help\` | Builds and runs it, here to list its flags |
| \`npm run mcpb\` | Packs it for Claude Desktop, as a \`.mcpb\` file in this folder |
| \`npm run lint\`, \`npm run format\`, \`npm run typecheck\` | Biome and TypeScript |

To use it, give this folder's path to Plumbline's \`config\` command, or add this to your client's config, with both paths absolute:

\`\`\`json
{ "mcpServers": { "${name}": { "command": "/path/to/node", "args": ["/path/to/${name}/dist/main.cjs"] } } }
\`\`\`

Before you publish it, replace \`com.example\` in \`server.json\` and \`package.json\` with a namespace of yours. The kit's
reference is \`node_modules/@plumbline-mcp/kit/README.md\`.

## The server

`;
