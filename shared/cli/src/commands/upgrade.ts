import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { toAbsolute, UsageError } from '@plumbline-mcp/kit';
import { defineCommand } from '../command.ts';
import { npm } from '../npm.ts';
import { jsonFile } from '../scaffold/files.ts';
import { withSources } from '../scaffold/sources.ts';
import { MCPB, pack, SCRIPTS } from '../scaffold/standalone.ts';
import { readJson, readProject } from '../servers.ts';

const VENDORED = 'file:vendor/';

export const upgrade = defineCommand('upgrade', {
  usage: '[<path of a project that new made>]',
  description: "Give a project this release's kit. Its source is not touched.",
  options: {},
  examples: ['', '~/code/notes'],

  async run({ words: [path = '.'] }, machine) {
    const project = toAbsolute(path, machine.cwd);
    const manifest = readProject(project);
    const vendored = Object.entries<string>(manifest.devDependencies).filter(
      ([name, spec]) => name.startsWith('@plumbline-mcp/') && spec.startsWith(VENDORED),
    );
    if (vendored.length === 0)
      throw new UsageError(`${project} has no kit in vendor/, so there is none to replace.`);
    const specs = withSources((root) => {
      const packed = vendored.map(([name]) => pack(join(root, 'shared', basename(name)), machine));
      mkdirSync(join(project, 'vendor'), { recursive: true });
      for (const { path, bytes } of packed) writeFileSync(join(project, path), bytes);
      // The kit's types and a project's schemas must come from the same zod.
      const { zod } = readJson(root, 'shared/cli/templates/notes/package.json').devDependencies;
      const mcpb = readJson(root, 'shared/cli/package.json').devDependencies[MCPB];
      return [...packed.map(({ path }) => `file:${path}`), `zod@${zod}`, `${MCPB}@${mcpb}`];
    });
    writeFileSync(
      join(project, 'package.json'),
      jsonFile({ ...manifest, scripts: { ...SCRIPTS, ...manifest.scripts } }),
    );
    npm(['install', '--save-dev', '--save-exact', '--no-audit', '--no-fund', ...specs], project, machine);
    for (const [, spec] of vendored.filter(([, old]) => !specs.includes(old)))
      rmSync(join(project, 'vendor', basename(spec)), { force: true });
    machine.print(
      `${project} has this release's kit. Run npm test there; the kit's changelog has a step for each break.`,
    );
    return 0;
  },
});
