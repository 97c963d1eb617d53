import { accessSync, constants, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { type Log, realPathOf, sha256, UsageError } from '@plumbline-mcp/kit';
import { SqliteStore } from '../../domain/sqlite/store.ts';
import type { SharedGraph } from '../../setup.ts';
import { MirroredStore } from './mirrored-store.ts';
import { moveDatabase } from './move.ts';

/** `file` is a real path, so that all who reach it, through whatever links, share one database. */
const databaseOf = (file: string, dataDirectory: string): string =>
  join(dataDirectory, 'files', `${sha256().update(file).digest('hex').slice(0, 16)}.db`);

export function openMirrored(
  file: string,
  named: string | undefined,
  { dataDirectory, readOnly, log }: { dataDirectory: string; readOnly: boolean; log: Log },
): SharedGraph {
  if (named && file === realPathOf(named)) {
    throw new UsageError(
      'MEMORY_FILE_PATH names the JSONL file and --database the database; give each its own path.',
    );
  }
  const [old, home] = [`${file}.db`, databaseOf(file, dataDirectory)];
  // A server that only reads moves and leaves nothing, and works where it could not write.
  const database =
    named ?? (readOnly ? ([home, old].find(existsSync) ?? home) : moveDatabase(old, home, log));
  const needsScratch = readOnly && !named && !(isWritable(database) && isWritable(dirname(database)));
  const scratch = needsScratch ? mkdtempSync(join(tmpdir(), 'plumbline-memory-')) : undefined;
  const used = scratch ? join(scratch, 'memory.db') : database;
  const store = new MirroredStore(new SqliteStore(used), {
    path: file,
    key:
      named && realPathOf(named) !== realPathOf(home)
        ? relative(dirname(realPathOf(named)), file)
        : basename(file),
    database: realPathOf(used),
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
