// A purge leaves a hash of each thing that it erased, so that an older copy of the user's file cannot bring it back.
import { sha256 } from '@plumbline-mcp/kit';
import type { Reader, Writer } from '../../domain/store.ts';

const NOTE = 'purged';
const MAX_TOMBSTONES = 10_000;

type Tombstone = [hash: string, revision: number];

const hashOf = (key: string): string => sha256().update(key).digest('hex').slice(0, 14);
const read = async (graph: Reader): Promise<Tombstone[]> => JSON.parse((await graph.note(NOTE)) ?? '[]');

/** `keys` are made by `itemKey`. */
export async function addTombstones(graph: Writer, keys: string[]): Promise<void> {
  const revision = (await graph.totals()).revision + 1;
  const all = [...(await read(graph)), ...keys.map((key) => [hashOf(key), revision])];
  await graph.setNote(NOTE, JSON.stringify(all.slice(-MAX_TOMBSTONES)));
}

export async function purgedSince(graph: Reader, revision: number): Promise<(key: string) => boolean> {
  const hashes = new Set((await read(graph)).flatMap(([hash, at]) => (at > revision ? [hash] : [])));
  return (key) => hashes.size > 0 && hashes.has(hashOf(key));
}
