import { type Pace, sha256, UserError } from '@plumbline-mcp/kit';
import { chunksOf, type OpenFile } from './open-file.ts';
import { MEBIBYTE } from './sizes.ts';

/** A larger file is known by its size and time. */
export const MAX_HASHED_BYTES = 64 * MEBIBYTE;

export const hashOf = (data: Uint8Array | string): string => sha256().update(data).digest('hex');

export async function hashOfFile(file: OpenFile, pace: Pace): Promise<string> {
  const hash = sha256();
  for await (const chunk of chunksOf(file, 0, pace)) hash.update(chunk);
  return hash.digest('hex');
}

/** `actual` is undefined when there is no such file. */
export function requireHash(path: string, expected: string, actual: string | undefined): void {
  if (expected.trim().toLowerCase() === actual) return;
  const change = actual === undefined ? 'does not exist' : 'has changed since it was read';
  throw new UserError(
    `${path} ${change}: its hash is not expectedHash, and nothing was written. Read it again and redo the change.`,
  );
}
