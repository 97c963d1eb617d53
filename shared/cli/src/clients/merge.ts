import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@plumbline-mcp/kit';
import type { Client } from './clients.ts';
import { isTable, ParseFault, type Table, valueAt } from './format.ts';

type Change = [path: string[], value: unknown];

const isRemote = (entry: Table): boolean => 'url' in entry || 'httpUrl' in entry;

/** A config's text with the entry in it. One of that name keeps its variables and its other settings. */
export function mergeEntry(
  { format, section }: Client,
  text: string,
  name: string,
  entry: Table,
  within: string[] = [],
): string {
  const path = [...within, section, name];
  const present = valueAt(format.parse(text), path);
  if (isTable(present) && isRemote(present) !== isRemote(entry)) {
    const kind = isRemote(present) ? 'remote' : 'local';
    throw new UserError(`"${name}" is already the name of a ${kind} server. Choose another with --name.`);
  }
  const changesFor = (at: string[], value: unknown): Change[] =>
    isTable(value)
      ? Object.entries(value).flatMap(([key, inner]) => changesFor([...at, key], inner))
      : [[at, value]];
  const changes: Change[] = isTable(present) ? changesFor(path, entry) : [[path, entry]];

  const holds = (candidate: string, [at, value]: Change): boolean =>
    isDeepStrictEqual(structuredClone(valueAt(format.parse(candidate), at)), value);
  try {
    const merged = changes.reduce(
      (draft, change) => (holds(draft, change) ? draft : format.set(draft, ...change)),
      text,
    );
    if (changes.every((change) => holds(merged, change))) return merged;
  } catch (error) {
    if (!(error instanceof ParseFault)) throw error;
  }
  throw new UserError(
    `The entry cannot be merged, so nothing was changed. Check that ${section} and "${name}" each appear only once in the file.`,
  );
}
