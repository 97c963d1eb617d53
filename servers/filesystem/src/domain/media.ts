import { extname } from 'node:path';
import { MAX_MESSAGE_BYTES, type SafePath } from '@plumbline-mcp/kit';
import { readWhole, withFile } from './open-file.ts';

/** As base64 this is just under what one message may hold. */
const MAX_BINARY_BYTES = (MAX_MESSAGE_BYTES / 4) * 3 - 64 * 1024;

/** The formats that clients can show or play. */
const MEDIA_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.bmp': 'image/bmp',
  '.svg': 'image/svg+xml',
  '.mp3': 'audio/mpeg',
  '.wav': 'audio/wav',
  '.ogg': 'audio/ogg',
  '.flac': 'audio/flac',
};

export const mediaTypeOf = (path: string): string | undefined => MEDIA_TYPES[extname(path).toLowerCase()];

export function readBase64(path: SafePath): Promise<string> {
  const advice = 'No client could receive it. Make a smaller copy, or use read_text_file if it is text.';
  return withFile(path, (file) => readWhole(file, MAX_BINARY_BYTES, advice).toString('base64'));
}

export async function mimeTypeOf(path: string, isText: boolean): Promise<string> {
  const { default: mime } = await import('mime/lite');
  const type = mime.getType(path);
  if (!isText) return type ?? 'application/octet-stream';
  // Endings are ambiguous: by the registry, a .ts file is a video.
  return type && /^text\/|json|xml|yaml|toml|javascript/.test(type) ? type : 'text/plain';
}
