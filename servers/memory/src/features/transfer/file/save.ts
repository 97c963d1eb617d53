import { statSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { draftFile, sha256, UserError } from '@plumbline-mcp/kit';
import type { Reader } from '../../../domain/store.ts';
import { type FileRecord, toLine } from './records.ts';

const NEWLINE = Buffer.from('\n');
const BUFFERED_BYTES = 64 * 1024;

export async function* recordsOf(graph: Reader): AsyncIterable<FileRecord> {
  for await (const { id, name, entityType, extra } of graph.entities()) {
    const observations: string[] = [];
    for await (const { text } of graph.observations(id)) observations.push(text);
    yield { kind: 'entity', name, entityType, observations, extra };
  }
  for await (const { from, to, relationType, extra } of graph.relations()) {
    yield { kind: 'relation', from, to, relationType, extra };
  }
  for (const line of await graph.keptLines()) yield { kind: 'kept', ...line };
}

type Records = AsyncIterable<FileRecord> | FileRecord[];

/** A new version of the file at the real path `target`, for the caller to commit. */
export async function prepareReplacement(target: string, records: Records) {
  const written = { hash: '', damagedLines: [] as number[] };
  const draft = await draftFile(target, async (file) =>
    Object.assign(written, await writeLines(file, records)),
  );
  return { ...written, ...draft };
}

export async function replaceRecords(path: string, records: Records): Promise<void> {
  const replacement = await prepareReplacement(path, records);
  await replacement.commit().finally(replacement.discard);
}

/** An export replaces only an empty file or one of its own kind. */
export async function requireReplaceable(
  path: string,
  kind: string,
  isOfKind: (path: string) => Promise<unknown>,
): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old || (old.isFile() && (old.size === 0 || (await isOfKind(path))))) return;
  throw new UserError(`${path} is not ${kind}. It was not overwritten: export to another name.`);
}

async function writeLines(file: FileHandle, records: Records) {
  const hash = sha256();
  const damagedLines: number[] = [];
  const buffered: Uint8Array[] = [];
  let [lines, bytes] = [0, 0];
  const flush = async (): Promise<void> => {
    const chunk = Buffer.concat(buffered.splice(0));
    bytes = 0;
    hash.update(chunk);
    await file.writeFile(chunk);
  };
  for await (const record of records) {
    const line = toLine(record);
    if (lines++ > 0) buffered.push(NEWLINE);
    if (record.kind === 'kept' && record.isDamaged) damagedLines.push(lines);
    buffered.push(line);
    bytes += line.length;
    if (bytes >= BUFFERED_BYTES) await flush();
  }
  await flush();
  return { hash: hash.digest('hex'), damagedLines };
}
