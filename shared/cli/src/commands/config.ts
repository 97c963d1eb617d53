import { excerpt, toAbsolute, UsageError } from '@plumbline-mcp/kit';
import { asReaderOf, CLIENT_NAMES, type Client, findClient } from '../clients/clients.ts';
import { commentWarning, readConfig, writeConfig } from '../clients/config-file.ts';
import { isTable, valueAt } from '../clients/format.ts';
import { mergeEntry } from '../clients/merge.ts';
import { wantedEntry } from '../clients/wanted-entry.ts';
import { defineCommand, type Machine } from '../command.ts';
import { splitByServer } from '../server-arguments.ts';
import { ENV_OPTION } from '../variables.ts';

export const config = defineCommand('config', {
  usage: `<client> <server> [its arguments] [<server> [its arguments]...] [flags]

A server is one of ours, or the path of a project that new made.\nClients: ${CLIENT_NAMES}`,
  description: "Print a server's entry for a client's config, or write it there.",
  options: {
    write: { description: "Merge the entry into the client's config, after making a backup." },
    remove: { description: 'Take the named entries out of the config, after making a backup.' },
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
    'claude-desktop memory --write',
    'claude-desktop filesystem ~/projects git --repository ~/code time --write',
    'codex git --repository . --read-only',
    'gemini memory --url https://memory.example.com/mcp --token-env MEMORY_TOKEN',
    'vscode memory --name notes --env MEMORY_FILE_PATH=~/notes.jsonl --file .vscode/mcp.json --write',
  ],

  async run({ values, words: [clientName, ...words], rest }, machine) {
    const named = findClient(clientName);
    if (values.file === '') throw new UsageError('--file is empty. Give it the path of a config.');
    const path = values.file ? toAbsolute(values.file, machine.cwd) : named.file(machine);
    const client = asReaderOf(path, named);
    if (values.remove) return remove(client, path, words, machine);

    const servers = splitByServer(words);
    servers.at(-1)?.args.push(...rest);
    if (servers.length > 1 && (values.name ?? values.url ?? values.env[0]) !== undefined)
      throw new UsageError('--name, --url and --env are for one server. Give each a command of its own.');
    const wanted = servers.map(({ server, args }) => wantedEntry(client, server, args, values, machine));
    if (values.write) await write(client, path, wanted, machine);
    else {
      const text = wanted.reduce(
        (all, { name, entryFor }) => mergeEntry(client, all, name, entryFor({})),
        '',
      );
      machine.print(text.trimEnd());
      machine.remark(`\nThis belongs in ${path}. Add --write to put it there.`);
    }
    return 0;
  },
});

async function write(
  client: Client,
  path: string,
  wanted: ReturnType<typeof wantedEntry>[],
  { print, remark }: Machine,
) {
  const file = readConfig(client, path);
  let { text } = file;
  const changes = wanted.map(({ name, entryFor }) => {
    const present = valueAt(file.content, [client.section, name]);
    const entry = entryFor(isTable(present) ? present : {});
    const before = text;
    text = mergeEntry(client, text, name, entry);
    if (text === before) return `"${name}" is already in ${path}.`;
    if (present === undefined) return `Added "${name}" to ${path}.`;
    return `Replaced the ${'url' in entry ? 'URL' : 'command and arguments'} of "${name}" in ${path}.`;
  });
  const warning = commentWarning(client, file);
  if (warning) remark(`Note: ${warning}`);
  if (text === file.text && !file.encoding) return print(changes.join('\n'));
  const backup = await writeConfig(
    file,
    text,
    wanted.some(({ holdsToken }) => holdsToken),
  );
  print(changes.join('\n'));
  if (file.encoding) print(`The file was ${file.encoding}. It is now plain UTF-8, which every client reads.`);
  if (backup) print(`The file as it was: ${backup}`);
  print(`Restart ${client.title} to start the server${wanted.length > 1 ? 's' : ''}.`);
}

async function remove(client: Client, path: string, names: string[], { print }: Machine): Promise<number> {
  const file = readConfig(client, path);
  const present = Object.keys(file.content[client.section] ?? {});
  const unknown = names.find((name) => !present.includes(name));
  if (names.length === 0 || unknown !== undefined) {
    const problem =
      unknown === undefined ? 'Name the entries to remove' : `There is no entry "${excerpt(unknown)}"`;
    throw new UsageError(`${problem}; ${path} has ${present.join(', ') || 'none'}.`);
  }
  const text = [...new Set(names)].reduce(
    (rest, name) => client.format.remove(rest, [client.section, name]),
    file.text,
  );
  if (names.some((name) => valueAt(client.format.parse(text), [client.section, name]) !== undefined))
    throw new UsageError(`Nothing was changed, since ${path} has an entry twice. Remove it by hand.`);
  const backup = await writeConfig(file, text);
  print(
    `Removed ${names.join(', ')} from ${path}. No server's data was deleted.\nThe file as it was: ${backup}`,
  );
  return 0;
}
