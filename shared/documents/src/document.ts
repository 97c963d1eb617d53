import { type Container, documentContainerOf } from './container.ts';
import { LIMITS } from './limits.ts';
import {
  asDocumentError,
  DocumentError,
  encrypted,
  type OpenDocument,
  type OpenOptions,
  type Section,
} from './section.ts';
import { type Selection, selector } from './selection.ts';

export interface DocumentOptions extends Selection {
  /** The file's name, or only its ending. */
  name?: string | undefined;
  /** The tool that shows a page as an image, for notices to name. */
  viewer?: string | undefined;
  lists?: OpenOptions['lists'];
}

export interface Conversion {
  format: string;
  text: string;
  /** Each label with the line of `text`, from 1, on which it starts. */
  labels: { label: string; line: number }[];
  notes: string[];
  /** Whether `stopAt` ended it early. */
  isPartial: boolean;
}

type Reader = { open(bytes: Buffer, options: OpenOptions): OpenDocument | Promise<OpenDocument> };

function readerOf(container: Container | undefined, bytes: Buffer): Promise<Reader> {
  const hasStream = (name: string) => container === 'ole' && bytes.includes(name, 0, 'utf16le');
  if (hasStream('EncryptedPackage') && !hasStream('__substg1.0_')) throw encrypted();
  if (container === 'mail' || hasStream('__substg1.0_')) return import('./formats/mail.lazy.ts');
  if (container === 'ole' || container === 'rtf') return import('./formats/older-office.lazy.ts');
  if (container === 'pdf') return import('./formats/pdf.lazy.ts');
  if (container === 'zip') return import('./formats/zip.lazy.ts');
  if (container === 'notebook') return import('./formats/notebook.ts');
  throw new DocumentError('unsupported', 'is not a document. Save it as .docx, .xlsx, .pptx or PDF.');
}

/** Opens a document. This, its `sections` and its members throw only a `DocumentError`. */
export async function readDocument(
  bytes: Uint8Array,
  options: DocumentOptions = {},
  depth = 0,
): Promise<OpenDocument> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const { viewer, lists } = options;
  const { wants, filter } = selector(options);

  async function inline(part: Buffer, name: string): Promise<string> {
    if (documentContainerOf(part, name) && depth < LIMITS.nesting)
      return (await gather(await readDocument(part, { name }, depth + 1))).text;
    const text = new TextDecoder(part[0] === 0xff ? 'utf-16le' : 'utf-8').decode(part);
    return /\.txt$/i.test(name) ? text : (await import('./formats/markdown.lazy.ts')).toMarkdown(text);
  }

  const refuse = (error: unknown) => Promise.reject(asDocumentError(error));
  const { open } = await readerOf(documentContainerOf(bytes, options.name), buffer);
  const document = await (async () => open(buffer, { viewer, lists, wants, inline }))().catch(refuse);
  const members =
    document.members?.map((member) => ({ ...member, read: () => member.read().catch(refuse) })) ?? [];
  return { ...document, members, sections: bounded(filter(document.sections)) };
}

async function* bounded(sections: AsyncIterable<Section>): AsyncGenerator<Section> {
  let characters = 0;
  try {
    for await (const section of sections) {
      characters += section.text.length;
      if (characters > LIMITS.characters) {
        const limit = `${LIMITS.characters / 1e6} million characters`;
        throw new DocumentError('too large', `has more than ${limit} of text. Split it, or export a part.`);
      }
      yield section;
    }
  } catch (error) {
    throw asDocumentError(error);
  }
}

/** A whole document as Markdown, or as much as is read by the time `stopAt`. */
export async function gather(
  { format, sections, notes }: OpenDocument,
  stopAt = Infinity,
): Promise<Conversion> {
  const conversion: Conversion = { format, text: '', labels: [], notes, isPartial: false };
  let line = 1;
  for await (const { label, text } of sections) {
    conversion.isPartial = line > 1 && Date.now() >= stopAt;
    if (conversion.isPartial) break;
    if (label && label !== conversion.labels.at(-1)?.label) conversion.labels.push({ label, line });
    conversion.text += text;
    line += text.split('\n').length - 1;
  }
  return conversion;
}

export const convertDocument = async (
  bytes: Uint8Array,
  options: DocumentOptions & { stopAt?: number } = {},
) => gather(await readDocument(bytes, options), options.stopAt);
