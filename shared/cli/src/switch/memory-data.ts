import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import type { CommandLine } from '@plumbline-mcp/kit/client';
import type { Machine } from '../command.ts';

const DIST = 'node_modules/@modelcontextprotocol/server-memory/dist';

/**
 * The files that the official memory server keeps beside its own code, as it does unless MEMORY_FILE_PATH is absolute.
 * npx has a copy of that code for each spelling of the version. The entry's own comes first, then the newest.
 */
export function officialMemoryFiles(
  program: string,
  setting: string | undefined,
  { env, home, system }: Machine,
): string[] {
  if (setting && isAbsolute(setting)) return [];
  const cache =
    env.npm_config_cache ||
    (system === 'win32' ? join(env.LOCALAPPDATA ?? home, 'npm-cache') : join(home, '.npm'));
  const npx = join(cache, '_npx');
  const own = createHash('sha512').update(program).digest('hex').slice(0, 16);
  const bins = isAbsolute(program)
    ? [program]
    : (env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'mcp-server-memory'));
  // An installed bin is a link to the code, or on Windows a script beside node_modules.
  const installed = bins
    .filter(existsSync)
    .flatMap((bin) => [dirname(realpathSync(bin)), join(dirname(bin), DIST)]);
  const cached = (existsSync(npx) ? readdirSync(npx) : []).map((name) => join(npx, name, DIST));
  const filesIn = (folders: string[]) =>
    folders
      .flatMap((folder) =>
        (setting ? [setting] : ['memory.jsonl', 'memory.json']).map((name) => join(folder, name)),
      )
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.size)
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  const first = program.includes('@') && !isAbsolute(program) ? [join(npx, own, DIST)] : installed;
  return [...new Set([...filesIn(first), ...filesIn([...installed, ...cached])])];
}

/** Adds a file's graph to the one that this command line serves, and returns what the server said. */
export function importMemory(file: string, { command, args, env, cwd }: Required<CommandLine>): string {
  const { status, stdout, stderr } = spawnSync(command, [...args, 'import', file], {
    env,
    cwd,
    encoding: 'utf8',
  });
  if (status !== 0) throw new UserError(`${file} was not imported: ${stderr.trim().split('\n').at(-1)}`);
  return stdout.trim();
}
