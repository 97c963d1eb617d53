import type { Client } from '../clients/clients.ts';
import { inCommonForm, localEntry, wordsOf } from '../clients/entry.ts';
import { type Table, valueAt } from '../clients/format.ts';
import type { Machine } from '../command.ts';
import { ourServer } from '../doctor/entries.ts';
import { isOutdated, lastingBundle, lastingNode, prepare } from '../installation.ts';
import { reachesNothing, withClient } from '../server-arguments.ts';
import { findServer, type InstalledServer } from '../servers.ts';
import { officialMemoryFiles } from './memory-data.ts';
import { findOfficial } from './official.ts';

export interface Replacement {
  server: InstalledServer;
  /** The fields that change. */
  entry: Table;
  /** The official memory server's files. The first is imported. */
  data: string[];
}

/** What replaces an official or outdated entry, or why nothing can. Undefined for any other entry. */
export function planFor(
  client: Client,
  present: Table,
  machine: Machine,
): Replacement | { obstacle: string } | undefined {
  const words = wordsOf(client, present);
  const common = inCommonForm(client, present);
  const replacement = (server: InstalledServer, args: string[], data: string[] = []): Replacement => {
    const line = [lastingNode(), lastingBundle(server, machine), ...withClient(args, client.name)];
    return { server, entry: localEntry(client, server.name, line, {}, present, machine.env), data };
  };
  const ours = ourServer(common);
  if (ours) prepare(ours);
  if (ours) return isOutdated(ours, words, machine) ? replacement(ours, words.slice(2)) : undefined;

  const official = findOfficial(words);
  if (!official || 'obstacle' in official) return official;
  const server = findServer(official.server);
  if (reachesNothing(server, official.args, client.sendsRoots))
    return {
      obstacle: `it names no folder, and ours reaches only those that are named. Add ${server.name === 'git' ? '--repository and ' : ''}a folder to its arguments, and run this again`,
    };
  if (server.name !== 'memory') return replacement(server, official.args);
  prepare(server);
  const setting = valueAt(common, ['env', 'MEMORY_FILE_PATH']);
  return replacement(
    server,
    official.args,
    officialMemoryFiles(official.program, setting ? String(setting) : undefined, machine),
  );
}
