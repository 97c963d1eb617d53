// The commands of plumbline-mcp. Starting a server never gets here: bin.cjs does that itself.

import { homedir } from 'node:os';
import { UsageError } from '@plumbline-mcp/kit';
import { formatRows } from '@plumbline-mcp/kit/internal';
import manifest from '../../../package.json' with { type: 'json' };
import type { Machine } from './command.ts';
import { call } from './commands/call.ts';
import { config } from './commands/config.ts';
import { demo } from './commands/demo.ts';
import { doctor } from './commands/doctor.ts';
import { list } from './commands/list.ts';
import { create } from './commands/new.ts';
import { switchOver } from './commands/switch.ts';
import { upgrade } from './commands/upgrade.ts';
import { findServers, unknownServer } from './servers.ts';

const COMMANDS = [switchOver, config, doctor, list, call, create, upgrade, demo];

const help = (): string => `Usage: plumbline-mcp <server> [args]
       plumbline-mcp <command> [args]

Servers:
${formatRows(findServers().map(({ name, description }) => [name, description]))}

Commands:
${formatRows(COMMANDS.map(({ name, description }) => [name, description]))}

Each server and each command has its own --help.

Examples:
  plumbline-mcp filesystem ~/projects
  plumbline-mcp time --http --port 3001
  plumbline-mcp switch claude-desktop --write
  plumbline-mcp config claude-desktop filesystem ~/projects --write
  plumbline-mcp call time get_current_time timezone=Lisbon`;

async function main([first, ...args]: string[], machine: Machine): Promise<number> {
  if (first === undefined) throw new UsageError(help());
  const command = COMMANDS.find(({ name }) => name === first);
  if (command) return command.run(args, machine);
  if (!['--help', '-h', 'help', '--version'].includes(first)) throw unknownServer(first);
  machine.print(first === '--version' ? manifest.version : help());
  return 0;
}

const machine: Machine = {
  env: process.env,
  cwd: process.cwd(),
  home: homedir(),
  system: process.platform,
  print: (text) => void process.stdout.write(`${text}\n`),
  remark: (text) => void process.stderr.write(`${text}\n`),
};

// `plumbline-mcp list git | head` closes the pipe early.
process.stdout.on('error', () => {});

main(process.argv.slice(2), machine).then(
  (status) => {
    process.exitCode = status;
  },
  (error: Error) => {
    machine.remark(error.message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  },
);
