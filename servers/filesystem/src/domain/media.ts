import { extname } from 'node:path';
import { MAX_MESSAGE_BYTES } from '@plumbline-mcp/kit';
import { type OpenFile, readWhole } from './open-file.ts';
import { detectFormat } from './text/format.ts';

/** As base64 this is just under what one message may hold. */
const MAX_BINARY_BYTES = (MAX_MESSAGE_BYTES / 4) * 3 - 64 * 1024;

/** The formats that clients can show or play, by the ending that file-type gives them. */
const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  mp3: 'audio/mpeg',
  wav: 'audio/wav',
  ogg: 'audio/ogg',
  opus: 'audio/ogg',
  flac: 'audio/flac',
};

export async function typeOfBytes(bytes: Buffer) {
  const { fileTypeFromBuffer } = await import('./file-type.lazy.ts');
  return fileTypeFromBuffer(bytes).catch(() => undefined);
}

/** By the bytes, or by the name for a sound without a signature. */
export async function mediaTypeOf(path: string, bytes: Buffer): Promise<string | undefined> {
  const detected = await typeOfBytes(bytes);
  if (detected) return MEDIA_TYPES[detected.ext];
  return /\.(mp3|wav|ogg|flac)$/i.test(path) ? MEDIA_TYPES[extname(path).slice(1).toLowerCase()] : undefined;
}

export async function isSvg(path: string, start: Buffer): Promise<boolean> {
  const text = (await detectFormat(start))?.encoding.decode(start);
  return text !== undefined && (/\.svg$/i.test(path) || /^\s*(<[?!][^>]*>\s*)*<svg[\s>]/.test(text));
}

export function readBinary(file: OpenFile): Promise<Buffer> {
  const advice = 'No client could receive it. Make a smaller copy, or use read_text_file if it is text.';
  return readWhole(file, MAX_BINARY_BYTES, advice);
}
