// The commands of plumbline-mcp. Starting a server never gets here: bin.cjs does that itself.
import { excerpt, formatRows } from '@plumbline-mcp/kit';
import manifest from '../../../package.json' with { type: 'json' };
import { demo } from './demo.ts';
import { findServers } from './servers.ts';

const print = (text: string): void => void process.stdout.write(`${text}\n`);

const help = (): string => `Usage: plumbline-mcp <server> [args]

Servers:
${formatRows(findServers().map(({ name, description }) => [name, description]))}

Commands:
  demo  Start each server on scratch data and call one of its tools.

Examples:
  plumbline-mcp filesystem ~/projects
  plumbline-mcp time --http --port 3001
  plumbline-mcp filesystem --help`;

async function main([command]: string[]): Promise<number> {
  if (command === 'demo') return demo(print);
  if (command === '--help' || command === '-h' || command === '--version') {
    print(command === '--version' ? manifest.version : help());
    return 0;
  }
  const names = findServers().map(({ name }) => name);
  const problem =
    command === undefined
      ? help()
      : `Unknown server "${excerpt(command)}"; choose one of ${names.join(', ')}.`;
  process.stderr.write(`${problem}\n`);
  return 2;
}

void main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
