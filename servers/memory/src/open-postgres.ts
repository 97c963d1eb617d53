import { Database } from './domain/postgres/database.ts';
import { PostgresStore } from './domain/postgres/store.ts';
import type { Graphs } from './graphs.ts';

export async function openPostgres(url: string): Promise<Graphs> {
  const database = await Database.open(url);
  return {
    of: (subject) => ({ store: new PostgresStore(database, subject) }),
    placeOf: () => database.name,
    isReady: () => new PostgresStore(database, undefined).isReady(),
    close: () => database.close(),
  };
}
