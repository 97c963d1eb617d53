// What grep's threads load at the first file that may be a document.
import { fstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Conversion,
  DocumentError,
  documentContainerOf,
  gather,
  LIMITS,
  memberPath,
} from '@plumbline-mcp/documents';
import { readKept } from './cache.ts';

const DOCUMENT_NAME = /\.(doc[xm]?|xls[xm]?|ppt[xm]?|od[tsp]|epub|msg|zip)$/i;

/** A zip names its first entry at byte 30. */
const FIRST_ENTRY = /^(\[Content_Types\]|_rels\/|docProps\/|word\/|xl\/|ppt\/|mimetype)/;

/** Other archives, such as a .jar, count as binary files unless the call names them. */
export function isDocument(path: string, start: Buffer, isNamed = false): boolean {
  const container = documentContainerOf(start, path);
  if (container !== 'zip' && container !== 'ole') return container !== undefined;
  return isNamed || DOCUMENT_NAME.test(path) || FIRST_ENTRY.test(start.toString('latin1', 30, 50));
}

interface Request {
  settings: { cache: string; viewer: string | undefined };
  isDenied(path: string): boolean;
  isSecret(path: string): boolean;
  stopAt: number;
  /** Only this member, or those below it. */
  within: string | undefined;
  /** The member at which to go on. */
  from: string | undefined;
}

type Part = { member: string; content: Conversion | Buffer | string };

const holds = (outer: string, inner: string): boolean => outer === '' || `${inner}/`.startsWith(`${outer}/`);

/** A document's own text, the same as a read gives, and then that of each file in it. A string says why there is none. */
export async function* partsOf(
  path: string,
  descriptor: number,
  { settings: { cache, viewer }, isDenied, isSecret, stopAt, within = '', from = '' }: Request,
) {
  const wanted = memberPath(within);
  let hasStarted = false;

  async function* visit(member: string, read: () => Promise<Buffer>, depth: number): AsyncGenerator<Part> {
    const full = join(path, member);
    hasStarted ||= member === from;
    const isShown = hasStarted && holds(wanted, member);
    if (member !== wanted && member !== '' && isSecret(full))
      return yield { member, content: 'may hold secrets' };
    try {
      const bytes = await read();
      if (member && !isDocument(member, bytes, holds(member, wanted)))
        return isShown ? yield { member, content: bytes } : undefined;
      const document = await readKept(cache, full, bytes, { viewer });
      if (isShown && document.format !== 'zip archive')
        yield { member, content: await gather(document, stopAt) };
      for (const { name, isAttached, read } of document.members ?? []) {
        const inner = memberPath(`${member}/${name}`);
        const isOnTheWay =
          (holds(wanted, inner) || holds(inner, wanted)) && (hasStarted || holds(inner, from));
        if (!isAttached || !isOnTheWay || inner === member || isDenied(join(path, inner))) continue;
        if (depth < LIMITS.nesting) yield* visit(inner, read, depth + 1);
        else yield { member: inner, content: 'too deeply nested' };
      }
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      yield { member, content: error.reason };
    }
  }

  if (fstatSync(descriptor).size > LIMITS.memberBytes) yield { member: '', content: 'too large' };
  else yield* visit('', async () => readFileSync(descriptor), 0);
}

export { phraseSource } from '@plumbline-mcp/documents';
