import nodePath from 'node:path';
import { excerpt, isInside, UsageError, unexpandedVariable } from '@plumbline-mcp/kit';
import { isLoopback, localToken, userDirectory } from '@plumbline-mcp/kit/internal';
import type { Machine } from '../command.ts';
import { lastingBundle, lastingNode, npxArguments } from '../installation.ts';
import { droppedArguments, portableArguments, reachesNothing, withClient } from '../server-arguments.ts';
import { type InstalledServer, ROOT } from '../servers.ts';
import { setUp } from '../setup.ts';
import { readVariables } from '../variables.ts';
import type { Client } from './clients.ts';
import { localEntry, serverArgumentsOf, wordsOf } from './entry.ts';
import type { Table } from './format.ts';

interface Flags {
  name?: string | undefined;
  url?: string | undefined;
  'token-env'?: string | undefined;
  env: string[];
  npx: boolean;
  write: boolean;
}

/** The entry that `config` is asked for. `entryFor` makes it from the one that it replaces. */
export function wantedEntry(
  client: Client,
  server: InstalledServer,
  given: string[],
  values: Flags,
  machine: Machine,
) {
  const name = values.name ?? server.name;
  if (!/^[a-z\d][\w-]*$/i.test(name)) throw new UsageError('--name takes letters, digits, - and _.');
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
    const dropped = before ? droppedArguments(server, before, serverArgs) : wordsOf(client, present).slice(1);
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
      machine.env,
    );
  };
  return { name, entryFor, holdsToken: token !== undefined };
}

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
  if (byNpx && !isInside(ROOT, server.directory))
    throw new UsageError('--npx is for our own servers. Leave it out.');
  if (!byNpx) return [lastingNode(), lastingBundle(server, machine)];
  // On Windows npx is a batch file, which only cmd can start.
  return [...(machine.system === 'win32' ? ['cmd', '/c'] : []), 'npx', ...npxArguments(), server.name];
}
