import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 1;

/** SQLite answers synchronously, so long work has to step aside by itself for other calls to be served. */
export function createPace(signal?: AbortSignal): () => Promise<void> {
  let due = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < due) return;
    await setImmediate();
    signal?.throwIfAborted();
    due = performance.now() + SLICE_MS;
  };
}

export async function collect<Item>(source: AsyncIterable<Item>, limit = Infinity): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of source) if (items.push(item) >= limit) break;
  return items;
}
