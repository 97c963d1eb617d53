import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import type { Machine } from './command.ts';
import type { InstalledServer } from './servers.ts';

/** Installs the memory server's local model now, since a server downloads nothing unasked. */
export function setUp(
  server: InstalledServer,
  args: string[],
  env: Record<string, string>,
  machine: Machine,
): void {
  const { values } = parseArgs({ args, options: { embeddings: { type: 'string' } }, strict: false });
  const { embeddings = 'local' } = values;
  if (server.name !== 'memory' || embeddings === 'off') return;
  if (embeddings !== 'local') {
    machine.remark('Note: every fact and question will be sent to the embeddings endpoint.');
    return;
  }
  machine.remark(
    'Setting up search by meaning, with a model on this machine. --embeddings off leaves it out.',
  );
  const { status } = spawnSync(process.execPath, [server.bundle, 'setup', ...args], {
    env: { ...machine.env, ...env },
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0)
    machine.remark('Note: memory will search by words only. To try again, repeat this command.');
}
