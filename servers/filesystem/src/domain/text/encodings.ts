import { excerpt, UserError } from '@plumbline-mcp/kit';
import { decodeLeniently, encodeWindows1252, lengthInBytes } from './stray-bytes.ts';

export interface Encoding {
  name: string;
  /** Bytes in a code unit. A line break is always one unit. */
  unit: 1 | 2 | 4;
  /** True when nothing said which encoding it is, so bytes that are not UTF-8 are only guessed at. */
  isAssumed?: boolean;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** How many of `bytes` make up `text`, which is what they start with. */
  measure(bytes: Buffer, text: string): number;
}

export const UTF8: Encoding = {
  name: 'utf-8',
  unit: 1,
  isAssumed: true,
  decode: decodeLeniently,
  encode: (text) => Buffer.from(text),
  measure: lengthInBytes,
};

/** For a file that is plainly not UTF-8 and does not say what it is. */
export const FALLBACK: Encoding = { ...UTF8, name: 'windows-1252', encode: encodeWindows1252 };

const wholeUnits = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.length & ~1);

export const UTF16LE: Encoding = {
  name: 'utf-16le',
  unit: 2,
  decode: (bytes) => bytes.toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
  measure: (_bytes, text) => text.length * 2,
};

export const UTF16BE: Encoding = {
  ...UTF16LE,
  name: 'utf-16be',
  decode: (bytes) => Buffer.from(wholeUnits(bytes)).swap16().toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le').swap16(),
};

const BUILT_IN = new Map([
  ['utf8', UTF8],
  ['utf16', UTF16LE],
  ['utf16le', UTF16LE],
  ['ucs2', UTF16LE],
  ['utf16be', UTF16BE],
]);

/** iconv-lite knows these, but their bytes cannot be read from the middle of a file, or are not text at all. */
const UNSUITABLE = /^(base64|hex|utf7|utf7imap|unicode11utf7|cesu8)$/;

export async function findEncoding(label: string): Promise<Encoding | undefined> {
  const key = label.toLowerCase().replaceAll(/[^a-z0-9]/g, '');
  const builtIn = BUILT_IN.get(key);
  if (builtIn || UNSUITABLE.test(key) || key in Object.prototype) return builtIn;
  const iconv = await import('./iconv.lazy.ts');
  const name: string = /^(utf32|ucs4)$/.test(key) ? 'utf-32le' : label.toLowerCase();
  if (!iconv.encodingExists(name)) return undefined;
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
  if (encoding === UTF8 ? !/\p{Cs}/u.test(text) : isExact(text, bytes)) return bytes;
  const culprit = JSON.stringify(
    [...new Set(text)].find((character) => !isExact(character)) ?? excerpt(text, 40),
  );
  const advice =
    encoding === FALLBACK
      ? 'The file is not UTF-8, and windows-1252 is only a guess: pass its real encoding as `encoding`.'
      : 'Leave that character out, or rewrite the file with write_file and encoding "utf-8".';
  throw new UserError(`${culprit} cannot be written in ${encoding.name}, so nothing was written. ${advice}`);
}
