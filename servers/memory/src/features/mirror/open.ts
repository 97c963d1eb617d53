import { accessSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { type Log, realPathOf, UsageError } from '@plumbline-mcp/kit';
import { SqliteStore } from '../../domain/sqlite/store.ts';
import type { SharedGraph } from '../../setup.ts';
import { MirroredStore } from './mirrored-store.ts';

/** `file` is a real path, so that all who reach it, through whatever links, share the database beside it. */
export function openMirrored(
  file: string,
  named: string | undefined,
  readOnly: boolean,
  log: Log,
): SharedGraph {
  const database = named ?? `${file}.db`;
  if (file === realPathOf(database)) {
    throw new UsageError(
      'MEMORY_FILE_PATH names the JSONL file and --database the database; give each its own path.',
    );
  }
  // A server that only reads leaves nothing beside the file, and works where it could not.
  const needsScratch = readOnly && !named && !(isWritable(database) && isWritable(dirname(database)));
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
  return { store, file: store, database: used, home: database, close };
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
