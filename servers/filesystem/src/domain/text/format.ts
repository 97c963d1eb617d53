import { isUtf8 } from 'node:buffer';
import { UserError, utf16OrderOf } from '@plumbline-mcp/kit';
import { type Encoding, findEncoding, requireEncoding } from './encodings.ts';

/** How much of a file's start decides what it is. */
export const SAMPLE_BYTES = 8192;

export interface TextFormat {
  encoding: Encoding;
  /** The byte order mark is not part of the text: reads leave it out and writes leave it there. */
  bomLength: number;
  /** False if neither a mark, the caller nor the file itself names the encoding. */
  isKnown: boolean;
  /** What ends a line. It is CR only in files that have no LF at all. */
  lineBreak: '\n' | '\r';
}

/** UTF-32LE comes before UTF-16LE, whose mark it starts with. */
const MARKS = Object.entries({
  'utf-8': 'efbbbf',
  'utf-32le': 'fffe0000',
  'utf-32be': '0000feff',
  'utf-16le': 'fffe',
  'utf-16be': 'feff',
}).map(([label, hex]) => ({ label, bytes: Buffer.from(hex, 'hex') }));

/** As Python, XML, HTML and CSS declare it. */
const DECLARATION = /(?:coding|charset)\s*[:= ]\s*["']?([\w.-]+)/i;

const PDF = Buffer.from('%PDF-');

const startsWith = (sample: Buffer, bytes: Buffer): boolean =>
  sample[0] === bytes[0] && sample.subarray(0, bytes.length).equals(bytes);

/** True for nearly every file, and quick to tell: no mark, no NUL, and valid UTF-8. */
export function isPlainUtf8(bytes: Buffer): boolean {
  const mayBeMarked = bytes[0] === 0xef || startsWith(bytes, PDF);
  return !mayBeMarked && !bytes.includes(0) && isUtf8(bytes);
}

/**
 * Chooses the encoding: by the byte order mark, else the caller's `encoding`, else UTF-8, else the charset that the
 * file declares. Undefined for a binary file, unless the caller names an encoding.
 */
export async function detectFormat(start: Buffer, requested?: string): Promise<TextFormat | undefined> {
  const sample = start.subarray(0, SAMPLE_BYTES);
  const named = requested ? await requireEncoding(requested) : undefined;
  const mark = MARKS.find(({ bytes }) => startsWith(sample, bytes));
  const encoding = mark ? await requireEncoding(mark.label) : (named ?? (await guessEncoding(sample)));
  if (!encoding) return undefined;
  const text = encoding.unit === 1 ? sample : encoding.decode(sample);
  const lineBreak = !text.includes('\n') && text.slice(0, -1).includes('\r') ? '\r' : '\n';
  return {
    encoding,
    isKnown: Boolean(mark || named) || !encoding.isLenientUtf8,
    bomLength: mark?.bytes.length ?? 0,
    lineBreak,
  };
}

/** A PDF, a zip such as a .docx, or an older Office file. */
export const isDocumentOrArchive = (start: Buffer): boolean =>
  /^(255044462d|504b0304|d0cf11e0)/.test(start.toString('hex', 0, 5));

export async function requireText(path: string, start: Buffer, requested?: string): Promise<TextFormat> {
  const format = await detectFormat(start, requested);
  if (format) return format;
  if (isDocumentOrArchive(start)) {
    throw new UserError(
      `${path} is a binary file: a document or archive, which this tool cannot change. Write the new text to a new file.`,
    );
  }
  throw new UserError(
    `${path} is a binary file. Use read_media_file, or pass \`encoding\` to treat it as text, such as utf-16le.`,
  );
}

async function guessEncoding(sample: Buffer): Promise<Encoding | undefined> {
  if (sample.includes(0)) {
    const wide = utf16OrderOf(sample);
    return wide && findEncoding(wide);
  }
  if (startsWith(sample, PDF)) return undefined;
  if (isUtf8(withoutCutCharacter(sample))) return findEncoding('utf-8');
  if (hasControlBytes(sample)) return undefined;
  const label = DECLARATION.exec(sample.toString('latin1', 0, 1024))?.[1];
  const declared = label ? await findEncoding(label) : undefined;
  return declared?.unit === 1 && !/ascii/i.test(declared.name) ? declared : findEncoding('utf-8');
}

/** A full sample may end in the middle of a UTF-8 character, which must not count as stray bytes. */
export function withoutCutCharacter(sample: Buffer): Buffer {
  if (sample.length < SAMPLE_BYTES) return sample;
  const lead = sample.subarray(-3).findLastIndex((byte) => byte >= 0xc2);
  return lead < 0 ? sample : sample.subarray(0, lead - 3);
}

/** Compressed or random data too short to have a NUL still has control bytes that no text does. */
function hasControlBytes(sample: Buffer): boolean {
  const count = sample.reduce((sum, byte) => sum + Number(byte < 0x08 || (byte > 0x0d && byte < 0x1a)), 0);
  return count > 1 && count > sample.length / 50;
}

/** Whether `bytes` were decoded by guesswork, which the reader should be told. */
export const isGuessed = ({ encoding }: TextFormat, bytes: Buffer): boolean =>
  encoding.isLenientUtf8 === true && !isUtf8(bytes);
