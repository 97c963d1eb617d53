import { lstatSync } from 'node:fs';
import type { Pace, Sandbox } from '@plumbline-mcp/kit';
import { type Entry, opensAsDirectory } from './folder.ts';

/** A name with a line break in it would otherwise read as two entries. */
export const quoteIfMultiline = (name: string): string => (/[\n\r]/.test(name) ? JSON.stringify(name) : name);

export const tagOf = ({ kind }: Pick<Entry, 'kind'>): string => (kind === 'directory' ? '[DIR]' : '[FILE]');

const shownKind = (entry: Entry): Entry['kind'] => (opensAsDirectory(entry) ? 'directory' : entry.kind);

export const listingLine = (entry: Entry): string =>
  `${tagOf({ kind: shownKind(entry) })} ${quoteIfMultiline(entry.name)}`;

export type SizedEntry = Pick<Entry, 'name' | 'kind'> & { size: number; modified: number };

export async function withSizes(sandbox: Sandbox, entries: Entry[], pace: Pace): Promise<SizedEntry[]> {
  const sized: SizedEntry[] = [];
  for (const entry of entries) {
    sized.push({ name: entry.name, kind: shownKind(entry), ...sizeAndTimeOf(sandbox, entry) });
    if (pace.isDue) await pace.rest(sized.length);
  }
  return sized;
}

/** A link has the size and time of its target. One that leads out of the sandbox, or nowhere, has none. */
function sizeAndTimeOf(sandbox: Sandbox, { path, kind }: Entry) {
  try {
    const { size, mtimeMs } = lstatSync(kind === 'link' ? sandbox.resolve(path) : path);
    return { size, modified: mtimeMs };
  } catch {
    return { size: 0, modified: 0 };
  }
}

type Key = Pick<SizedEntry, 'name' | 'size' | 'modified'>;

/** A total order, so that a cursor's key has exactly one place in it. */
export function orderBy(field: 'name' | 'size' | 'date'): (a: Key, b: Key) => number {
  const { compare } = new Intl.Collator('en');
  const byName = (a: Key, b: Key) =>
    compare(a.name, b.name) || Number(a.name > b.name) - Number(a.name < b.name);
  const key = field === 'date' ? 'modified' : 'size';
  return field === 'name' ? byName : (a, b) => b[key] - a[key] || byName(a, b);
}
