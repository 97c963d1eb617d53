import { graphKey } from '../../domain/graph-key.ts';
import type { Graphs } from '../../graphs.ts';
import { Database } from './database.ts';
import { PostgresStore } from './store.ts';
import { PostgresVectors } from './vectors.ts';

export async function openPostgres(url: string, env: NodeJS.ProcessEnv): Promise<Graphs> {
  const database = await Database.open(url, env);
  return {
    of: (subject) => ({ store: new PostgresStore(database, subject) }),
    vectorsOf: (subject) =>
      new PostgresVectors(database, subject === undefined ? 'shared' : graphKey(subject)),
    placeOf: () => database.name,
    isReady: () => new PostgresStore(database, undefined).isReady(),
    close: () => database.close(),
  };
}
