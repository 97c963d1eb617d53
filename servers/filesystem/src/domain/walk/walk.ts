import type { Pace } from '@plumbline-mcp/kit';
import type { Entry, Folder } from './folder.ts';
import { createWatchdog } from './watchdog.ts';

/** After this long a search returns what it has, with a cursor, well before any client gives up. */
export const SEARCH_TIME_MS = 15_000;

/** Every entry below `folder`, parents first and in order of name, from just after the relative path `after`. */
export function* walk(folder: Folder, after: string[] = [], { including = false } = {}): Generator<Entry> {
  const [resumeName, ...deeper] = after;
  for (const entry of folder.entries) {
    if (resumeName !== undefined && entry.name < resumeName) continue;
    const isResuming = entry.name === resumeName;
    if (!isResuming || (including && deeper.length === 0)) yield entry;
    if (entry.kind === 'directory') yield* walk(folder.enter(entry), isResuming ? deeper : [], { including });
  }
}

export interface Slice {
  kept: Entry[];
  /** Where the walk stands, whether or not that entry was kept. */
  last: Entry | undefined;
  isEnd: boolean;
}

/** Runs a walk in short slices with a rest after each. */
export async function* inSlices(
  entries: Iterator<Entry>,
  keep: (entry: Entry) => boolean,
  pace: Pace,
): AsyncGenerator<Slice> {
  const withWatchdog = createWatchdog();
  let visited = 0;
  const takeSlice = (): Slice => {
    const slice: Slice = { kept: [], last: undefined, isEnd: false };
    do {
      const next = entries.next();
      if (next.done) return { ...slice, isEnd: true };
      slice.last = next.value;
      if (keep(next.value)) slice.kept.push(next.value);
    } while (++visited % 32 !== 0 || !pace.isDue);
    return slice;
  };
  for (let slice = withWatchdog(takeSlice); ; slice = withWatchdog(takeSlice)) {
    yield slice;
    if (slice.isEnd) return;
    await pace.rest(visited);
  }
}
