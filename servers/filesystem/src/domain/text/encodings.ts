import { decodeText, excerpt, UserError } from '@plumbline-mcp/kit';
import { lengthInBytes } from './stray-bytes.ts';

export interface Encoding {
  name: string;
  /** Bytes in a code unit. A line break is always one unit. */
  unit: 1 | 2 | 4;
  /** UTF-8, in which any invalid bytes are shown as windows-1252. */
  isLenientUtf8?: boolean;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** How many of `bytes` make up `text`, which is what they start with. */
  measure(bytes: Buffer, text: string): number;
}

const UTF8: Encoding = {
  name: 'utf-8',
  unit: 1,
  isLenientUtf8: true,
  decode: decodeText,
  encode: (text) => Buffer.from(text),
  measure: lengthInBytes,
};

/** Names that leave the byte order open, or that iconv-lite would report in another spelling. */
const ALIASES = new Map([
  ['utf16', 'utf-16le'],
  ['utf16le', 'utf-16le'],
  ['ucs2', 'utf-16le'],
  ['utf16be', 'utf-16be'],
  ['utf32', 'utf-32le'],
  ['ucs4', 'utf-32le'],
]);

/** iconv-lite knows these, but their bytes cannot be read from the middle of a file, or are not text at all. */
const UNSUITABLE = /^(base64|hex|utf7|utf7imap|unicode11utf7|cesu8)$/;

export async function findEncoding(label: string): Promise<Encoding | undefined> {
  const key = label.toLowerCase().replaceAll(/[^a-z0-9]/g, '');
  if (key === 'utf8') return UTF8;
  const name = ALIASES.get(key) ?? label.toLowerCase();
  const iconv = await import('./iconv.lazy.ts');
  if (UNSUITABLE.test(key) || key in Object.prototype || !iconv.encodingExists(name)) return undefined;
  const encode = (text: string): Buffer => iconv.encode(text, name, { addBOM: false });
  const decode = (bytes: Buffer): string => iconv.decode(bytes, name, { stripBOM: false });
  const unit = encode('\n').length as Encoding['unit'];
  return { name, unit, encode, decode, measure: (_bytes, text) => encode(text).length };
}

export async function requireEncoding(label: string): Promise<Encoding> {
  const encoding = await findEncoding(label);
  if (encoding) return encoding;
  throw new UserError(
    `Unknown encoding "${excerpt(label)}". Use one such as utf-8, utf-16le, windows-1252, gbk, big5 or shift_jis.`,
  );
}

/** Refuses text that the encoding cannot hold, where a library would write question marks. */
export function encodeExactly(encoding: Encoding, text: string): Buffer {
  const bytes = encoding.encode(text);
  const isExact = (part: string, encoded = encoding.encode(part)) => encoding.decode(encoded) === part;
  if (encoding.isLenientUtf8 ? !/\p{Cs}/u.test(text) : isExact(text, bytes)) return bytes;
  const culprit = JSON.stringify(
    [...new Set(text)].find((character) => !isExact(character)) ?? excerpt(text, 40),
  );
  throw new UserError(
    `${culprit} cannot be written in ${encoding.name}, so nothing was written. ` +
      'Leave that character out, or rewrite the file with write_file and encoding "utf-8".',
  );
}
