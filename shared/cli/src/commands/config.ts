import { toAbsolute, UsageError, unexpandedVariable } from '@plumbline-mcp/kit';
import { asReaderOf, CLIENT_NAMES, type Client, findClient } from '../clients/clients.ts';
import { commentWarning, readConfig, writeConfig } from '../clients/config-file.ts';
import { valueAt } from '../clients/format.ts';
import { type Entry, mergeEntry } from '../clients/merge.ts';
import { defineCommand, type Host } from '../command.ts';
import { lastingBundle, lastingNode, npxArguments } from '../installation.ts';
import { portableArguments } from '../server-arguments.ts';
import { findServer, type InstalledServer } from '../servers.ts';
import { ENV_OPTION, readVariables } from '../variables.ts';

export const config = defineCommand('config', {
  usage: `<client> <server> [flags] [the server's arguments]\n\nClients: ${CLIENT_NAMES}`,
  description: "Print a server's entry for a client's config, or write it there.",
  options: {
    write: { description: "Merge the entry into the client's config, after making a backup." },
    npx: { description: 'Start the server by npx, from where this package was installed.' },
    name: { value: 'NAME', description: "The entry's name (default: the server's)." },
    env: ENV_OPTION,
    file: { value: 'FILE', description: "Use this config, such as a project's, instead of the user's." },
  },
  passesFlagsOn: true,
  examples: [
    'claude-desktop filesystem ~/projects --write',
    'codex git --repository . --read-only',
    'vscode memory --name notes --env MEMORY_FILE_PATH=~/notes.jsonl --file .vscode/mcp.json --write',
  ],

  async run({ values, words: [clientName, serverName, ...words], rest }, host) {
    const named = findClient(clientName);
    if (values.file === '') throw new UsageError('--file is empty. Give it the path of a config.');
    const path = values.file ? toAbsolute(values.file, host.cwd) : named.file(host);
    const client = asReaderOf(path, named);
    const server = findServer(serverName);
    const name = values.name ?? server.name;
    if (!/^[a-z\d][\w-]*$/i.test(name)) throw new UsageError('--name takes letters, digits, - and _.');
    const serverArgs = portableArguments(server, [...words, ...rest], host);
    const env = readVariables(values.env);
    const variable = [...serverArgs, ...Object.values(env)].find(unexpandedVariable);
    if (variable && client.variables === 'none') {
      host.remark(
        `Note: ${client.title} does not fill in variables, so the server gets ${variable} as it is.`,
      );
    }

    const [command = '', ...args] = [...launcher(server, values.npx, host), ...serverArgs];
    const entry = { command, args, ...(values.env.length > 0 && { env }) };
    if (values.write) write(client, path, name, entry, host);
    else {
      host.print(mergeEntry(client, '', name, entry).trimEnd());
      host.remark(`\nThis belongs in ${path}. Add --write to put it there.`);
    }
    return 0;
  },
});

function launcher(server: InstalledServer, byNpx: boolean, host: Host): string[] {
  if (!byNpx) return [lastingNode(), lastingBundle(server, host)];
  // On Windows npx is a batch file, which only cmd can start.
  return [...(host.system === 'win32' ? ['cmd', '/c'] : []), 'npx', ...npxArguments(), server.name];
}

function write(client: Client, path: string, name: string, entry: Entry, { print, remark }: Host): void {
  const file = readConfig(client, path);
  const text = mergeEntry(client, file.text, name, entry);
  const warning = commentWarning(client, file);
  if (warning) remark(`Note: ${warning}`);
  if (text === file.text && !file.encoding) {
    print(`"${name}" is already in ${path}.`);
    return;
  }
  const backup = writeConfig(file, text);
  const isNew = valueAt(file.content, [client.section, name]) === undefined;
  print(
    isNew ? `Added "${name}" to ${path}.` : `Replaced the command and arguments of "${name}" in ${path}.`,
  );
  if (file.encoding) print(`The file was ${file.encoding}. It is now plain UTF-8, which every client reads.`);
  if (backup) print(`The file as it was: ${backup}`);
  print(`Restart ${client.title} to start the server.`);
}
