import { spawnSync } from 'node:child_process';
import { UserError } from '@plumbline-mcp/kit';
import type { Machine } from './command.ts';

/** Runs npm and returns what it printed. */
export function npm(args: string[], cwd: string, { env, system }: Pick<Machine, 'env' | 'system'>): string {
  const options = { cwd, env, encoding: 'utf8' } as const;
  const script = env.npm_execpath;
  const { status, stdout, stderr, error } = script?.endsWith('npm-cli.js')
    ? spawnSync(process.execPath, [script, ...args], options)
    : system === 'win32'
      ? spawnSync(`npm ${args.map((word) => `"${word}"`).join(' ')}`, { ...options, shell: true })
      : spawnSync('npm', args, options);
  if (status === 0) return stdout;
  throw new UserError(`npm ${args[0]} failed. ${error ? 'Check that npm is on the PATH.' : stderr.trim()}`);
}
