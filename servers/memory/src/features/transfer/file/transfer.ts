import { existsSync } from 'node:fs';
import { UserError } from '@plumbline-mcp/kit';
import { edit } from '../../../domain/edits/editor.ts';
import type { Counts } from '../../../domain/model.ts';
import type { Store } from '../../../domain/store.ts';
import { mergeRecords } from './load.ts';
import { MemoryFile, UnreadableFile } from './memory-file.ts';
import type { FileRecord } from './records.ts';
import { recordsOf, replaceRecords } from './save.ts';

/** Told how many records have been handled so far. */
export type Progress = (records: number) => void;

/** Adds a file's records to the store, all or none. */
export async function importFile(store: Store, path: string, progress: Progress) {
  const file = new MemoryFile(path);
  const { added } = await edit(store, 'import', async (editor) => {
    editor.records = 'removals';
    await mergeRecords(editor, withProgress(file.records(), progress));
    return { added: editor.added };
  });
  return { added, damagedLines: file.damagedLines, recodedLines: file.recodedLines };
}

export async function exportFile(store: Store, path: string, progress: Progress): Promise<Counts> {
  if (existsSync(path)) await refuseOtherFile(path);
  return store.read(async (graph) => {
    await replaceRecords(path, withProgress(recordsOf(graph), progress));
    return graph.totals();
  });
}

async function refuseOtherFile(path: string): Promise<void> {
  try {
    for await (const record of new MemoryFile(path).records()) if (record.kind !== 'kept') return;
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    throw new UserError(`${error.message} It was not overwritten: export to another name.`);
  }
}

async function* withProgress(
  records: AsyncIterable<FileRecord>,
  progress: Progress,
): AsyncIterable<FileRecord> {
  let done = 0;
  for await (const record of records) {
    yield record;
    if (++done % 1000 === 0) progress(done);
  }
}
