import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { UserError } from '@plumbline-mcp/kit';
import type { Machine } from './command.ts';
import type { InstalledServer } from './servers.ts';

/** Installs the memory server's local model now, since a client may start the server without npm or patience. */
export function setUp(
  server: InstalledServer,
  args: string[],
  env: Record<string, string>,
  machine: Machine,
): void {
  const { values } = parseArgs({ args, options: { embeddings: { type: 'string' } }, strict: false });
  if (server.name !== 'memory' || typeof values.embeddings !== 'string') return;
  if (values.embeddings !== 'local') {
    machine.remark('Note: every fact and question will be sent to the embeddings endpoint.');
    return;
  }
  const { status } = spawnSync(process.execPath, [server.bundle, 'setup', ...args], {
    env: { ...machine.env, ...env },
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) throw new UserError('The config was not changed. Retry, or leave out --embeddings.');
}
