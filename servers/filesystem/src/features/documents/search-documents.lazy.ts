// What grep's threads load at their first binary file.
import { fstatSync, readFileSync } from 'node:fs';
import {
  type Conversion,
  convertDocument,
  DocumentError,
  documentContainerOf,
} from '@plumbline-mcp/documents';

const MAX_BYTES = 256 * 2 ** 20;
const DOCUMENT_NAME = /\.(pdf|doc[xm]?|xls[xm]?|pptx?|od[tsp]|epub)$/i;

/** A zip names its first entry at byte 30. */
const FIRST_ENTRY = /^(\[Content_Types\]|_rels\/|docProps\/|word\/|xl\/|ppt\/|mimetype)/;

const MAX_KEPT_CHARS = 32_000_000;

/** This thread's conversions, oldest first, since one search is usually followed by another. */
const kept = new Map<string, Conversion>();

/** Other archives, such as a .jar, count as binary files, and are not opened. */
export function isDocument(path: string, start: Buffer): boolean {
  const container = documentContainerOf(start);
  if (container === 'zip' && FIRST_ENTRY.test(start.toString('latin1', 30, 50))) return true;
  return container === 'pdf' || (container !== undefined && DOCUMENT_NAME.test(path));
}

/** The same text as a read gives, or a word for why there is none. */
export async function textOfDocument(
  path: string,
  descriptor: number,
  stopAt: number,
): Promise<Conversion | string> {
  const { ino, size, mtimeMs, ctimeMs } = fstatSync(descriptor);
  if (size > MAX_BYTES) return 'too large';
  const key = [path, ino, size, mtimeMs, ctimeMs].join(':');
  const known = kept.get(key);
  if (known) return known;
  try {
    const conversion = await convertDocument(readFileSync(descriptor), { stopAt });
    if (!conversion.isPartial) keep(key, conversion);
    return conversion;
  } catch (error) {
    if (error instanceof DocumentError) return error.reason;
    throw error;
  }
}

function keep(key: string, conversion: Conversion): void {
  kept.set(key, conversion);
  let chars = [...kept.values()].reduce((sum, { text }) => sum + text.length, 0);
  for (const [oldest, { text }] of kept) {
    if (chars <= MAX_KEPT_CHARS) return;
    kept.delete(oldest);
    chars -= text.length;
  }
}
