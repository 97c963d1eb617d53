import type { Graphs } from '../../graphs.ts';
import { Database } from './database.ts';
import { PostgresStore } from './store.ts';

export async function openPostgres(
  url: string,
  env: NodeJS.ProcessEnv,
): Promise<Graphs & { database: Database }> {
  const database = await Database.open(url, env);
  return {
    of: (subject) => ({ store: new PostgresStore(database, subject) }),
    database,
    placeOf: () => database.name,
    isReady: () => new PostgresStore(database, undefined).isReady(),
    close: () => database.close(),
  };
}
