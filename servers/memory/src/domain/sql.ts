// What the SQL stores share.
import { setTimeout as sleep } from 'node:timers/promises';
import type { EntryFilter } from './store.ts';

/** Rows that a list fetches at a time. */
export const BATCH = 200;

/** A read that was sent right behind a write waits this long for it, to see what it wrote. */
const READ_PATIENCE_MS = 250;

export const behindWrites = (writes: Promise<unknown>) => Promise.race([writes, sleep(READ_PATIENCE_MS)]);

/** The bounds of the texts that start with `prefix`. */
export const rangeOf = (prefix: string): [string, string] => [prefix, `${prefix}\u{10ffff}`];

/** Each batch starts after the last id of the one before. No statement stays open, so the caller may write while it reads. */
export async function* batchesAfter<Row extends { id: number }>(
  start: number,
  fetch: (id: number) => Promise<Row[]>,
) {
  for (let id: number | undefined = start; id !== undefined; ) {
    const rows: Row[] = await fetch(id);
    id = rows[BATCH - 1]?.id;
    yield rows;
  }
}

export async function* rowsOf<Row>(batches: AsyncIterable<Row[]>): AsyncIterable<Row> {
  for await (const rows of batches) for (const row of rows) yield row;
}

/** The condition on `entries` for a filter, with a `?` for each of the values that follow it. */
export function entryCondition(filter: EntryFilter): [string, ...string[]] {
  if ('from' in filter)
    return [
      "kind = 'relation' AND name = ? AND target = ? AND text = ?",
      filter.from,
      filter.to,
      filter.relationType,
    ];
  return 'observation' in filter
    ? ["kind = 'observation' AND name = ? AND text = ?", filter.name, filter.observation]
    : ['? IN (name, target)', filter.name];
}
