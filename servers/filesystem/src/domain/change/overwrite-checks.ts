// Mistakes that models make when they write a whole file.
import { extname } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { typeOfBytes } from '../media.ts';
import { detectFormat } from '../text/format.ts';

const BINARY_EXTENSION =
  /\.(docx?|xlsx?|pptx?|od[tsp]|pages|numbers|epub|pdf|zip|png|jpe?g|gif|webp|heic|sqlite3?)$/i;

/** A PDF is the one such format that can be written as text. */
const isPdfSource = (text: string): boolean => text.startsWith('%PDF-');

export async function refuseTextOverDocument(path: string, old: Buffer, text: string): Promise<void> {
  if (isPdfSource(text) || (await detectFormat(old))) return;
  const type = (await typeOfBytes(old))?.ext ?? BINARY_EXTENSION.exec(path)?.[1];
  if (!type) return;
  throw new UserError(
    `${path} is a binary ${type} file, which writing text would destroy, so nothing was written. ` +
      'Write to a new name such as a .md or .txt file, or delete this one first.',
  );
}

export function misnamedWarning(path: string, text: string): string | undefined {
  if (!BINARY_EXTENSION.test(path) || isPdfSource(text)) return undefined;
  return `The file holds plain text, so programs that expect a real ${extname(path)} file may not open it.`;
}
