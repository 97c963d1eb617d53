import * as z from 'zod';
import { wellFormed } from '../../../domain/text/words.ts';
import { valuesIn } from '../file/json-text.ts';
import { linesOf } from '../file/lines.ts';

// An archive is a whole graph with its ids, dates and history. Each line is an object with one member, which
// names the kind of line. None has a `type`, so that nothing takes an archive for a memory file.

export const ARCHIVE_VERSION = 1;

const text = z.string().overwrite(wellFormed);
const id = z.int().positive();
const count = z.int().nonnegative();
const time = z.int().min(-8.64e15).max(8.64e15);
const extra = text.refine(isJsonObject).nullable();

const FIELDS = {
  /** The first line. */
  plumblineMemory: z.object({
    version: z.literal(ARCHIVE_VERSION),
    lastIds: z.object({ entities: count, observations: count, relations: count }),
  }),
  entity: z.object({ id, name: text, entityType: text, extra, createdAt: time, updatedAt: time }),
  /** Of the entity before it. */
  observation: z.object({ id, text, createdAt: time, updatedAt: time }),
  relation: z.object({ id, from: text, to: text, relationType: text, extra, createdAt: time }),
  kept: z.object({ base64: z.base64(), isDamaged: z.boolean() }),
  /** Oldest first, after all the rows. */
  change: z.object({ id, at: time, action: text, added: count, removed: count }),
  /** Of the change before it. */
  entry: z.object({
    effect: z.enum(['added', 'removed', 'renamed']),
    kind: z.enum(['entity', 'observation', 'relation']),
    ...{ name: text, target: text.nullable(), text, extra, rowId: id, createdAt: time },
  }),
  /** The last line, which says how many came before it. */
  end: z.object({ lines: count }),
};

const ANY_HEADER = z.object({ plumblineMemory: z.object({ version: id }) });

type Kind = keyof typeof FIELDS;
export type Line = { [Each in Kind]: [kind: Each, fields: z.output<(typeof FIELDS)[Each]>] }[Kind];

/** Parsing leaves out any field that is not part of the format, and fixes the order of the rest. */
export const formatLine = ([kind, fields]: Line): string =>
  JSON.stringify({ [kind]: FIELDS[kind].parse(fields) });

/** Undefined if it is not a line of an archive. */
export function parseLine(json: string): Line | undefined {
  try {
    const [[kind, fields]] = Object.entries(JSON.parse(json)) as [[Kind, unknown]];
    return [kind, FIELDS[kind].parse(fields)] as Line;
  } catch {
    return undefined;
  }
}

/** The version that a file's first line states, if the file is an archive. */
export async function archiveVersion(path: string): Promise<number | undefined> {
  for await (const line of linesOf(path)) {
    if (!line.trim()) continue;
    const [first] = (line.includes('"plumblineMemory"') && valuesIn(line.trim())) || [];
    return ANY_HEADER.safeParse(first?.value).data?.plumblineMemory.version;
  }
  return undefined;
}

function isJsonObject(json: string): boolean {
  try {
    return json.startsWith('{') && Object.keys(JSON.parse(json)).length > 0;
  } catch {
    return false;
  }
}
