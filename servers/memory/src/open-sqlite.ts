import { accessSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { type Log, realPathOf, UsageError } from '@plumbline-mcp/kit';
import { SqliteStore } from './domain/sqlite/store.ts';
import { SubjectStores } from './domain/sqlite/subjects.ts';
import type { Graph, Graphs } from './graphs.ts';
import { SqliteVectors } from './optional/embeddings/sqlite-vectors.ts';
import { MirroredStore } from './optional/mirror/mirrored-store.ts';

/** Paths are absolute. */
export interface Places {
  dataDirectory: string;
  database: string | undefined;
  file: string | undefined;
  readOnly: boolean;
}

type SharedGraph = Graph & { database: string; close(): Promise<void> };

export function openSqlite(places: Places, log: Log): Graphs {
  // The real file, so that all who reach it, through whatever links, share the database beside it.
  const file = places.file && realPathOf(places.file);
  const database = places.database ?? (file ? `${file}.db` : join(places.dataDirectory, 'memory.db'));
  const shared = openShared(database, { ...places, file }, log);
  const subjects = new SubjectStores(`${database}.subjects`);
  const placeOf = (subject: string | undefined): string =>
    subject === undefined ? shared.database : subjects.pathOf(subject);
  return {
    of: (subject) => (subject === undefined ? shared : { store: subjects.storeOf(subject) }),
    vectorsOf: (subject) => new SqliteVectors(`${placeOf(subject)}.vectors`),
    placeOf,
    isReady: () => true,
    close: () => subjects.close().finally(shared.close),
  };
}

function openShared(database: string, { file, readOnly, ...given }: Places, log: Log): SharedGraph {
  if (!file) {
    const store = new SqliteStore(database);
    return { store, database, close: () => store.close() };
  }
  if (file === realPathOf(database)) {
    throw new UsageError(
      'MEMORY_FILE_PATH names the JSONL file and --database the database; give each its own path.',
    );
  }
  // A server that only reads leaves nothing beside the file, and works where it could not.
  const needsScratch =
    readOnly && !given.database && !(isWritable(database) && isWritable(dirname(database)));
  const scratch = needsScratch ? mkdtempSync(join(tmpdir(), 'plumbline-memory-')) : undefined;
  const used = scratch ? join(scratch, 'memory.db') : database;
  const inner = new SqliteStore(used);
  const key = relative(dirname(realPathOf(used)), file);
  const store = new MirroredStore(inner, {
    path: file,
    key,
    log,
    keepsCopies: !scratch,
    writesFile: !readOnly,
  });
  const close = async (): Promise<void> => {
    await store.close();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  };
  return { store, file: store, database: used, close };
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
