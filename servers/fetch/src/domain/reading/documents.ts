import {
  convertDocument,
  DocumentError,
  fitImage,
  namesMembers,
  readMember,
  renderPage,
} from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import type { Content, Source } from './content.ts';

/** Decoding takes about 10 bytes a pixel, outside a worker's heap limit. */
const MAX_PIXELS = 40_000_000;

const ENDINGS: Record<string, string> = {
  'application/pdf': '.pdf',
  'message/rfc822': '.eml',
  'application/x-ipynb+json': '.ipynb',
};

/** The name by which a document is known, where its bytes do not tell. */
export const nameOf = ({ url, name }: Source, type: string): string =>
  name ?? new URL(url).pathname + (ENDINGS[type] ?? '');

export async function readDocument({ body, stopAt, part }: Source, name: string): Promise<Content> {
  const { format, text, notes, labels, isPartial } = await convertDocument(body, {
    ...part,
    name,
    stopAt,
    viewer: 'fetch',
  }).catch(refuse('document'));
  const reached = labels.at(-1)?.label ?? 'this point';
  const advice = [
    isPartial &&
      `Partial conversion: it was read up to ${reached} in time (--parse-timeout). pages or sheet reads another part.`,
    ...notes,
    namesMembers(format, text) && 'To read a file or see a picture that it names, pass that name as member.',
  ];
  return {
    kind: 'text',
    syntax: 'converted',
    text: text.trimEnd(),
    notes: advice.filter((note) => note !== false),
  };
}

/** The file that `part.member` names, as if it had been downloaded by itself. */
export async function memberOf(source: Source, name: string, member: string): Promise<Source> {
  const body = await readMember(source.body, name, member).catch(refuse('document'));
  return { ...source, body, name: member, contentType: '', part: { ...source.part, member: undefined } };
}

/** An image, or with `page` that page of a PDF. */
export async function readImage({ body, maxImageBytes }: Source, page?: number): Promise<Content> {
  const fitting = page ? renderPage(body, page, maxImageBytes) : fitImage(body, maxImageBytes, MAX_PIXELS);
  const { bytes, mimeType, note } = await fitting.catch(refuse(page ? 'PDF' : 'image'));
  return {
    kind: 'image',
    mimeType,
    base64: Buffer.from(bytes).toString('base64'),
    notes: note ? [note] : [],
  };
}

const refuse = (what: string) => (error: unknown) =>
  Promise.reject(error instanceof DocumentError ? new UserError(`the ${what} ${error.message}`) : error);
