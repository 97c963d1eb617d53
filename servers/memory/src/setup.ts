import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Launch,
  type Log,
  type Options,
  openFeatures,
  toAbsolute,
  UsageError,
  unexpandedVariable,
} from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { SqliteStore } from './domain/sqlite/store.ts';
import { SubjectStores } from './domain/sqlite/subjects.ts';
import type { Graphs } from './graphs.ts';

export const OPTIONS = {
  database: { value: 'FILE', description: "An SQLite file (default: in the user's data directory)." },
  'graph-per-project': { description: "Keep a graph for each project, chosen by the client's first root." },
  'shared-graph': { description: 'Under OAuth, give all subjects one graph instead of one each.' },
} as const satisfies Options;

export type CoreValues = Launch<typeof OPTIONS>['values'];

/** The graph of the callers that are no OAuth subject. Those of the others lie in a folder beside `home`. */
export type SharedGraph = Dependencies & { database: string; home?: string; close(): Promise<void> };

/** How the graphs are opened. A feature's `open` may replace any of this, and must start nothing itself. */
export interface Setup {
  /** `database` is the absolute path in --database. */
  openShared(database: string | undefined): SharedGraph;
  openGraphs(setup: Setup): Graphs | Promise<Graphs>;
  /** Runs only when the graphs are served, not for a command. */
  onServe(graphs: Graphs, setup: Setup): Graphs | Promise<Graphs>;
}

export function setUp<Specs extends Options>(launch: Launch<Specs>): Promise<Setup> {
  const { database } = launch.values as CoreValues;
  return openFeatures<Setup, Specs>(launch, {
    openShared: (path = join(launch.directory('data'), 'memory.db')) => openDatabase(path),
    openGraphs({ openShared }) {
      // No message here quotes the value, which may hold a password.
      if (/^(?!file:)[a-z][a-z\d+:]+:\/\/|^postgres(ql)?:|\bpassword=/i.test(database?.trim() ?? ''))
        throw new UsageError(
          `--database takes the path of an SQLite file${launch.features.some(({ options }) => options?.database) ? ', or a URL that starts with postgres://' : ''}.`,
        );
      return withSubjects(
        openShared(database ? placeOf('--database', database, process.cwd(), launch.log) : undefined),
      );
    },
    onServe: (graphs) => graphs,
  });
}

export function openDatabase(database: string): SharedGraph {
  const store = new SqliteStore(database);
  return { store, database, close: () => store.close() };
}

export function withSubjects(shared: SharedGraph): Graphs {
  const subjects = new SubjectStores(`${shared.home ?? shared.database}.subjects`);
  return {
    of: (subject) => (subject === undefined ? shared : { store: subjects.storeOf(subject) }),
    placeOf: (subject) => (subject === undefined ? shared.database : subjects.pathOf(subject)),
    isReady: () => true,
    close: () => subjects.close().finally(shared.close),
  };
}

/** A variable taken for a folder's name would start an empty graph. One that is there already stays in use. */
export function placeOf(setting: string, spelling: string, base: string, log: Log): string {
  const path = toAbsolute(spelling, base);
  const fault = unexpandedVariable(spelling);
  if (fault && !existsSync(path) && !existsSync(`${path}.db`)) throw new UsageError(`${setting}: ${fault}`);
  if (fault) log('warning', `${setting}: ${fault}`);
  return path;
}
