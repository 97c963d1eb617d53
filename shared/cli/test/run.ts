import { spawnSync } from 'node:child_process';
import { bundleCommand } from '@plumbline-mcp/kit/testing';

export const BIN = new URL('../bin.cjs', import.meta.url);

/** Runs plumbline-mcp in a scratch home directory, which is also where it stands. */
export function run(words, { home, env, input, cwd, bin = BIN } = {}) {
  const { command, args, ...options } = bundleCommand(bin, {
    args: words,
    cwd,
    env: { HF_HUB_OFFLINE: '1', ...(home && { HOME: home }), ...env },
  });
  return spawnSync(command, args, { ...options, input, encoding: 'utf8' });
}
