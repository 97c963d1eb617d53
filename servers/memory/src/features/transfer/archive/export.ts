import { collect } from '../../../domain/collect.ts';
import type { Counts } from '../../../domain/model.ts';
import type { Reader, Store } from '../../../domain/store.ts';
import { type FileRecord, verbatim } from '../file/records.ts';
import { replaceRecords, requireReplaceable } from '../file/save.ts';
import type { Progress } from '../file/transfer.ts';
import { ARCHIVE_VERSION, archiveVersion, formatLine, type Line } from './format.ts';

export async function exportArchive(store: Store, path: string, progress: Progress): Promise<Counts> {
  await requireReplaceable(path, 'an export with history', archiveVersion);
  return store.read(async (graph) => {
    await replaceRecords(path, asRecords(linesOf(graph), progress));
    return graph.totals();
  });
}

async function* linesOf(graph: Reader): AsyncIterable<Line> {
  yield ['plumblineMemory', { version: ARCHIVE_VERSION, lastIds: await graph.lastIds() }];
  for await (const entity of graph.entities()) {
    yield ['entity', entity];
    for await (const observation of graph.observations(entity.id)) yield ['observation', observation];
  }
  for await (const relation of graph.relations()) yield ['relation', relation];
  for (const { bytes, isDamaged } of await graph.keptLines()) {
    yield ['kept', { base64: Buffer.from(bytes).toString('base64'), isDamaged }];
  }
  for (const change of (await collect(graph.changes({}))).reverse()) {
    yield ['change', change];
    for await (const entry of graph.entries(change.id)) yield ['entry', entry];
  }
}

async function* asRecords(source: AsyncIterable<Line>, progress: Progress): AsyncIterable<FileRecord> {
  let lines = 0;
  for await (const line of source) {
    yield verbatim(formatLine(line));
    if (++lines % 1000 === 0) progress(lines);
  }
  yield verbatim(`${formatLine(['end', { lines }])}\n`);
}
