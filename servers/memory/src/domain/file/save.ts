import { statSync } from 'node:fs';
import { type FileHandle, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sha256, UserError } from '@plumbline-mcp/kit';
import type { Reader } from '../store.ts';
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

/** A complete new version of a file, on disk beside it until it is committed. */
export interface Replacement {
  path: string;
  commit(): Promise<void>;
  /** Harmless after a commit. */
  discard(): Promise<void>;
}

/**
 * `target` is a real path, since a link would be replaced. Atomic-write libraries have no step between writing and
 * renaming, which the sync needs to check that nobody else has changed the file.
 */
export async function prepareFile<Written>(
  target: string,
  write: (file: FileHandle) => Promise<Written>,
): Promise<Written & Replacement> {
  const draft = `${target}.plumbline-${crypto.randomUUID().slice(0, 8)}.tmp`;
  const discard = () => rm(draft, { force: true });
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  const file = await open(draft, 'wx', 0o600);
  try {
    const written = await write(file);
    const old = await stat(target).catch(() => undefined);
    if (old) {
      // Only root may give a file away, and only root needs to.
      await file.chown(old.uid, old.gid).catch(() => {});
      await file.chmod(old.mode & 0o777);
    }
    await file.sync();
    const commit = async (): Promise<void> => {
      await rename(draft, target);
      await syncDirectory(dirname(target));
    };
    return { ...written, path: draft, commit, discard };
  } catch (error) {
    await discard();
    throw error;
  } finally {
    await file.close();
  }
}

export const prepareReplacement = (target: string, records: Records) =>
  prepareFile(target, (file) => writeLines(file, records));

export async function replaceFile(path: string, records: Records): Promise<void> {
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

/** Makes a rename durable. Windows has no such call, and no need of one. */
async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r').catch(() => undefined);
  await directory?.sync().catch(() => {});
  await directory?.close();
}

/** Changes whenever the file does, and is cheap enough to ask before every call. Undefined if there is no file. */
export function signatureOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(':');
  } catch {
    return 'unreachable';
  }
}
