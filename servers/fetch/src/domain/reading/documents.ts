import { convertDocument, DocumentError, fitImage } from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import type { Content, Source } from './content.ts';

/** Decoding takes about 10 bytes a pixel, outside a worker's heap limit. */
const MAX_PIXELS = 40_000_000;

export async function readDocument({ body, stopAt }: Source, container: 'pdf' | undefined): Promise<Content> {
  try {
    const { text, notes, labels, isPartial } = await convertDocument(body, { stopAt, container });
    const reached = labels.at(-1)?.label ?? 'this point';
    const partial = isPartial
      ? [`Partial conversion: it was read up to ${reached} in time (--parse-timeout).`]
      : [];
    return { kind: 'text', syntax: 'converted', text: text.trimEnd(), notes: [...partial, ...notes] };
  } catch (error) {
    throw refusalOf(error, container ? 'PDF' : 'document');
  }
}

export async function readImage({ body, maxImageBytes }: Source): Promise<Content> {
  const { bytes, mimeType, note } = await fitImage(body, maxImageBytes, MAX_PIXELS).catch((error) => {
    throw refusalOf(error, 'image');
  });
  return {
    kind: 'image',
    mimeType,
    base64: Buffer.from(bytes).toString('base64'),
    notes: note ? [note] : [],
  };
}

const refusalOf = (error: unknown, what: string): unknown =>
  error instanceof DocumentError ? new UserError(`the ${what} ${error.message}`) : error;
