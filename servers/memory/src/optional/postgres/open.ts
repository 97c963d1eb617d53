import type { Graphs } from '../../graphs.ts';
import { Database } from './database.ts';
import { PostgresStore } from './store.ts';

export async function openPostgres(url: string): Promise<Graphs> {
  const database = await Database.open(url);
  return {
    of: (subject) => ({ store: new PostgresStore(database, subject) }),
    placeOf: () => database.name,
    isReady: () => new PostgresStore(database, undefined).isReady(),
    close: () => database.close(),
  };
}
