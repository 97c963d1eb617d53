import nodePath from 'node:path';
import { excerpt, toAbsolute, UsageError, unexpandedVariable } from '@plumbline-mcp/kit';
import { isLoopback, localToken, userDirectory } from '@plumbline-mcp/kit/internal';
import { asReaderOf, CLIENT_NAMES, type Client, findClient } from '../clients/clients.ts';
import { commentWarning, readConfig, writeConfig } from '../clients/config-file.ts';
import { localEntry, serverArgumentsOf, wordsOf } from '../clients/entry.ts';
import { isTable, type Table, valueAt } from '../clients/format.ts';
import { mergeEntry } from '../clients/merge.ts';
import { defineCommand, type Machine } from '../command.ts';
import { lastingBundle, lastingNode, npxArguments } from '../installation.ts';
import { droppedArguments, portableArguments, reachesNothing, withClient } from '../server-arguments.ts';
import { findServer, type InstalledServer } from '../servers.ts';
import { setUp } from '../setup.ts';
import { ENV_OPTION, readVariables } from '../variables.ts';

export const config = defineCommand('config', {
  usage: `<client> <server> [flags] [the server's arguments]\n\nClients: ${CLIENT_NAMES}`,
  description: "Print a server's entry for a client's config, or write it there.",
  options: {
    write: { description: "Merge the entry into the client's config, after making a backup." },
    npx: { description: 'Start the server by npx, from where this package was installed.' },
    url: {
      value: 'URL',
      description: 'Connect to a server that is running with --http, instead of starting one.',
    },
    'token-env': {
      value: 'NAME',
      description:
        'With --url: the variable that holds the token (default on loopback: the one that the server makes).',
    },
    name: { value: 'NAME', description: "The entry's name (default: the server's)." },
    env: ENV_OPTION,
    file: { value: 'FILE', description: "Use this config, such as a project's, instead of the user's." },
  },
  passesFlagsOn: true,
  examples: [
    'claude-desktop filesystem ~/projects --write',
    'claude-desktop memory --embeddings local --write',
    'codex git --repository . --read-only',
    'gemini memory --url https://memory.example.com/mcp --token-env MEMORY_TOKEN',
    'vscode memory --name notes --env MEMORY_FILE_PATH=~/notes.jsonl --file .vscode/mcp.json --write',
  ],

  async run({ values, words: [clientName, serverName, ...words], rest }, machine) {
    const named = findClient(clientName);
    if (values.file === '') throw new UsageError('--file is empty. Give it the path of a config.');
    const path = values.file ? toAbsolute(values.file, machine.cwd) : named.file(machine);
    const client = asReaderOf(path, named);
    const server = findServer(serverName);
    const name = values.name ?? server.name;
    if (!/^[a-z\d][\w-]*$/i.test(name)) throw new UsageError('--name takes letters, digits, - and _.');
    const given = [...words, ...rest];
    if (values.url !== undefined && (given.length > 0 || values.env.length > 0 || values.npx)) {
      throw new UsageError(
        "With --url the client starts nothing. Give the server's arguments where you start it.",
      );
    }
    if (values.url === undefined && values['token-env'] !== undefined)
      throw new UsageError('--token-env needs --url.');

    const url = values.url === undefined ? undefined : readUrl(client, values.url, values['token-env']);
    const usesLocalToken = url && server.needsToken && isLoopback(url.hostname) && !values['token-env'];
    const token = usesLocalToken
      ? localToken(
          userDirectory('state', machine.env, machine.system, { path: nodePath, home: () => machine.home }),
        ).token
      : undefined;
    if (token)
      machine.remark('Note: the entry holds the token of your local servers. Do not share or commit it.');

    const entryFor = (present: Table): Table => {
      if (url) return client.remote?.(url.href, { variable: values['token-env'], value: token }) ?? {};
      const before = serverArgumentsOf(client, present, server.name);
      const serverArgs =
        before && given.length === 0
          ? withClient(before, client.name)
          : portableArguments(server, given, client.name, machine);
      const dropped = before
        ? droppedArguments(server, before, serverArgs)
        : wordsOf(client, present).slice(1);
      if (dropped.length > 0) machine.print(`Dropped from the old entry: ${dropped.join(' ')}`);
      if (reachesNothing(server, serverArgs, client.sendsRoots)) {
        machine.remark(
          `Note: this entry can reach nothing, since it names no folder and gets no roots from ${client.title}. Run this again with a folder; ${server.name} --help shows how.`,
        );
      }
      const env = readVariables(values.env);
      if (values.write) setUp(server, serverArgs, env, machine);
      const variable = [...serverArgs, ...Object.values(env)].find(unexpandedVariable);
      if (variable && ['none', 'braces'].includes(client.variables)) {
        machine.remark(
          `Note: ${client.title} does not fill in such variables, so the server gets ${variable} as it is.`,
        );
      }
      return localEntry(
        client,
        server.name,
        [...launcher(server, values.npx, machine), ...serverArgs],
        env,
        present,
      );
    };
    if (values.write) await write(client, path, name, entryFor, token !== undefined, machine);
    else {
      machine.print(mergeEntry(client, '', name, entryFor({})).trimEnd());
      machine.remark(`\nThis belongs in ${path}. Add --write to put it there.`);
    }
    return 0;
  },
});

function readUrl({ remote, title }: Client, text: string, tokenVariable: string | undefined): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(
      `--url takes an http or https URL, such as http://127.0.0.1:3001/mcp, not "${excerpt(text)}".`,
    );
  }
  if (tokenVariable !== undefined && !/^[A-Z_][A-Z\d_]*$/i.test(tokenVariable)) {
    throw new UsageError('--token-env takes the name of a variable, not the token.');
  }
  if (!remote)
    throw new UsageError(`${title}'s config takes no URL. Add the server under Settings, Connectors.`);
  if (url.pathname === '/') url.pathname = '/mcp';
  return url;
}

function launcher(server: InstalledServer, byNpx: boolean, machine: Machine): string[] {
  if (!byNpx) return [lastingNode(), lastingBundle(server, machine)];
  // On Windows npx is a batch file, which only cmd can start.
  return [...(machine.system === 'win32' ? ['cmd', '/c'] : []), 'npx', ...npxArguments(), server.name];
}

async function write(
  client: Client,
  path: string,
  name: string,
  entryFor: (present: Table) => Table,
  holdsToken: boolean,
  { print, remark }: Machine,
): Promise<void> {
  const file = readConfig(client, path);
  const present = valueAt(file.content, [client.section, name]);
  const entry = entryFor(isTable(present) ? present : {});
  const text = mergeEntry(client, file.text, name, entry);
  const warning = commentWarning(client, file);
  if (warning) remark(`Note: ${warning}`);
  if (text === file.text && !file.encoding) {
    print(`"${name}" is already in ${path}.`);
    return;
  }
  const backup = await writeConfig(file, text, holdsToken);
  const replaced = 'url' in entry ? 'URL' : 'command and arguments';
  print(
    present === undefined
      ? `Added "${name}" to ${path}.`
      : `Replaced the ${replaced} of "${name}" in ${path}.`,
  );
  if (file.encoding) print(`The file was ${file.encoding}. It is now plain UTF-8, which every client reads.`);
  if (backup) print(`The file as it was: ${backup}`);
  print(`Restart ${client.title} to start the server.`);
}
