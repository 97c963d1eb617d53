import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@plumbline-mcp/kit';
import type { Client } from './clients.ts';
import { isTable, ParseFault, valueAt } from './format.ts';

export interface Entry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

type Change = [path: string[], value: unknown];

/** A config's text with the entry in it. One of that name keeps its variables and its other settings. */
export function mergeEntry(
  { format, section, fields }: Client,
  text: string,
  name: string,
  entry: Entry,
): string {
  const path = [section, name];
  const present = valueAt(format.parse(text), path);
  if (isTable(present) && 'url' in present) {
    throw new UserError(`"${name}" is already the name of a remote server. Choose another with --name.`);
  }
  const { env = {}, ...launch } = entry;
  const changes: Change[] = isTable(present)
    ? [
        ...Object.entries({ ...fields, ...launch }).map(([key, value]): Change => [[...path, key], value]),
        ...Object.entries(env).map(([key, value]): Change => [[...path, 'env', key], value]),
      ]
    : [[path, { ...fields, ...entry }]];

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
