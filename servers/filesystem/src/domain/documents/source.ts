import type { SafePath } from '@plumbline-mcp/kit';
import { readWhole, withFile } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';

export const MAX_SOURCE_BYTES = 256 * MEBIBYTE;

/** The bytes of a document or an image, which the libraries need whole. */
export const readSource = (path: SafePath): Promise<Buffer> =>
  withFile(path, (file) => readWhole(file, MAX_SOURCE_BYTES, 'Split it, or export a smaller copy.'));
