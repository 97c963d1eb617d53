import { LIMITS } from './limits.ts';
import { asDocumentError, DocumentError, encrypted, type OpenDocument, type Section } from './section.ts';

export interface Conversion {
  format: string;
  text: string;
  /** Each label with the line of `text`, from 1, on which it starts. */
  labels: { label: string; line: number }[];
  notes: string[];
  /** Whether `stopAt` ended it early. */
  isPartial: boolean;
}

/** By a file's first bytes: `zip` holds Office, OpenDocument and EPUB too, and `ole` is the Office of before 2007. */
export function documentContainerOf(start: Uint8Array): 'pdf' | 'zip' | 'ole' | undefined {
  const head = Buffer.from(start.subarray(0, 64)).toString('latin1');
  if (/^(\xef\xbb\xbf)?\s*%PDF-\d/.test(head)) return 'pdf';
  if (head.startsWith('PK\x03\x04') || head.startsWith('PK\x05\x06')) return 'zip';
  return head.startsWith('\xd0\xcf\x11\xe0') ? 'ole' : undefined;
}

/** Opens a document. This and its `sections` throw only a `DocumentError`. */
export async function readDocument(
  bytes: Uint8Array,
  container = documentContainerOf(bytes),
): Promise<OpenDocument> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (container === 'ole' && buffer.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
  if (container !== 'pdf' && container !== 'zip') {
    const kind = container ? 'is in an older Office format (.doc, .xls, .ppt or .msg)' : 'is not a document';
    throw new DocumentError('unsupported', `${kind}. Save it as .docx, .xlsx, .pptx or PDF.`);
  }
  const { open } = await (container === 'pdf'
    ? import('./formats/pdf.lazy.ts')
    : import('./formats/zip.lazy.ts'));
  const document = await open(buffer).catch((error) => Promise.reject(asDocumentError(error)));
  return { ...document, sections: bounded(document.sections) };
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
export async function convertDocument(
  bytes: Uint8Array,
  { stopAt = Infinity, container }: { stopAt?: number; container?: 'pdf' | undefined } = {},
): Promise<Conversion> {
  const { format, sections, notes } = await readDocument(bytes, container);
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
