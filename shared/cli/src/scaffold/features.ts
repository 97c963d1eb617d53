import { posix } from 'node:path';
import { excerpt, UsageError } from '@plumbline-mcp/kit';
import type { Files } from './files.ts';
import { manualWithout } from './manual.ts';

const LIST = 'src/features/index.ts';
const LINE_WIDTH = 110;

/** A server's files with only the features in `wanted` (`a,b` or `none`) and those that they need. */
export function withOnly(files: Files, wanted: string): Files {
  const all = Object.keys(files).flatMap((path) => /^src\/features\/(.+)\/index\.ts$/.exec(path)?.[1] ?? []);
  const chosen = new Set(wanted === 'none' ? [] : wanted.split(',').map((name) => name.trim()));
  for (const name of chosen) {
    if (!all.includes(name))
      throw new UsageError(
        `There is no feature "${excerpt(name)}". ${all.length > 0 ? `Choose none, or some of ${all.join(', ')}.` : 'This server is all core, so leave out --features.'}`,
      );
    const needs = /needs: \[(.*?)\]/s.exec(String(files[`src/features/${name}/index.ts`]))?.[1];
    for (const needed of needs?.match(/[\w-]+/g) ?? []) chosen.add(needed);
  }
  if (chosen.size === all.length) return files;

  // The tests of several features together are in a folder that is no feature's, so they go too.
  const kept = filter(files, (path) => {
    const feature = /^(?:src|test)\/features\/([^/]+)\//.exec(path)?.[1];
    return feature === undefined || chosen.has(feature);
  });
  kept[LIST] = listOf(String(files[LIST]), chosen);
  const result = withoutUnusedHelpers(kept);
  const [before, after] = [files, result].map((each) => codeOf(each, /^(src|test)\//)) as [string, string];
  const isUnused = (name: string) =>
    [`'${name}'`, `'${name}/`].some((use) => before.includes(use)) &&
    ![`'${name}'`, `'${name}/`].some((use) => after.includes(use));
  const ownNames = namesIn(codeOf(result, /^src\//));
  const gone = new Set([...namesIn(codeOf(files, /^src\//))].filter((name) => !ownNames.has(name)));
  return {
    ...result,
    'package.json': edited(files['package.json'], (key, value) =>
      /ependencies$|^allowScripts$/.test(key)
        ? filter(value as Files, (name) => name === '@types/node' || !isUnused(name.replace('@types/', '')))
        : value,
    ),
    'server.json': edited(files['server.json'], (key, value) =>
      ['environmentVariables', 'packageArguments'].includes(key) &&
      (value as { name: string }[]).every(({ name }) => gone.has(name))
        ? undefined
        : value,
    ),
    'README.md': manualWithout(String(files['README.md']), { chosen, gone, files: result }),
  };
}

const filter = (files: Files, keeps: (path: string) => boolean): Files =>
  Object.fromEntries(Object.entries(files).filter(([path]) => keeps(path)));

const edited = (json: unknown, replacer: (key: string, value: unknown) => unknown): string =>
  `${JSON.stringify(JSON.parse(String(json)), replacer, 2)}\n`;

const codeOf = (files: Files, folders: RegExp): string =>
  Object.values(filter(files, (path) => folders.test(path) && path.endsWith('.ts'))).join('\n');

/** The tools, prompts, flags and variables that some source defines. */
function namesIn(code: string): Set<string> {
  const flags = [...code.matchAll(/'?([a-z][a-z-]*)'?: \{\s+(?:value|description):/g)];
  const others = [...code.matchAll(/(?:Tool|Prompt)\(\s*'([\w-]+)'|\benv\.([A-Z_]+)/g)];
  return new Set([
    ...flags.map(([, flag]) => `--${flag}`),
    ...others.map(([, name, other]) => name ?? other ?? ''),
  ]);
}

/** The list of features, laid out as the formatter would. */
function listOf(source: string, chosen: Set<string>): string {
  const [, head = '', entries = ''] = /^(.*)export const features = \[(.*)\];/s.exec(source) ?? [];
  const imports = head.replace(/^import .* from '\.\/(.+)\/index\.ts';\n/gm, (line, name) =>
    chosen.has(name) ? line : '',
  );
  const names = entries.match(/\w+/g)?.filter((name) => imports.includes(`{ ${name} }`)) ?? [];
  const line = `export const features = [${names.join(', ')}];`;
  const column = `export const features = [\n${names.map((name) => `  ${name},\n`).join('')}];`;
  return `${imports.trimEnd()}\n\n${line.length > LINE_WIDTH ? column : line}\n`;
}

function withoutUnusedHelpers(files: Files): Files {
  const isHelper = (path: string) => /^test\/.*(?<!\.test|^test\/tour)\.ts$/.test(path);
  const used = new Set(Object.keys(files).filter((path) => !isHelper(path)));
  for (const path of used) {
    for (const [, target = ''] of path.endsWith('.ts')
      ? String(files[path]).matchAll(/'(\.[^']+\.ts)'/g)
      : [])
      used.add(posix.join(posix.dirname(path), target));
  }
  return filter(files, (path) => used.has(path));
}
