// Mistakes that models make when they write a whole file.
import { extname } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { typeOfBytes } from '../media.ts';
import { detectFormat } from '../text/format.ts';

const BINARY_EXTENSION =
  /\.(do[ct][xm]|doc|xl[st][xmb]?|pp[ts][xm]?|od[tspg]|pages|numbers|epub|pdf|zip|7z|rar|tar|t?gz|png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|mp[34]|m4a|wav|mov|exe|wasm|woff2?|[ot]tf|parquet|sqlite3?)$/i;

/** A PDF is the one such format that can be written as text. */
const isPdfSource = (text: string): boolean => text.startsWith('%PDF-');

/** Formats that are text, but are read as something else. What a model has read of one must not replace it. */
const READ_AS_OTHER_TEXT = [/^\{\\rtf/, /^(MIME-Version|Content-Type):/im];

export async function refuseTextOverDocument(path: string, old: Buffer, text: string): Promise<void> {
  const start = /\.(rtf|doc|eml|mht|mhtml)$/i.test(path) ? old.toString('latin1', 0, 65_536) : '';
  if (
    READ_AS_OTHER_TEXT.some((mark) => mark.test(start) && !mark.test(text)) ||
    (/\.ipynb$/i.test(path) && text.includes('[Base64 left out]'))
  ) {
    throw new UserError(
      `${path} holds more than its converted text, and writing that back would lose the rest, so nothing was written. ` +
        'Use edit_file, or write to a new name. read_text_file with encoding: "utf-8" gives its own text.',
    );
  }
  if (isPdfSource(text) || (await detectFormat(old))) return;
  const type = (await typeOfBytes(old))?.ext ?? BINARY_EXTENSION.exec(path)?.[1];
  if (!type) return;
  throw new UserError(
    `${path} is a binary ${type} file, which writing text would destroy, so nothing was written. ` +
      'Its formatting would be lost. Use edit_file for a .docx, write to a new name, or delete this one first.',
  );
}

/** Plain text under such a name is a file that no program opens. */
export function refuseMisnamedText(path: string, text: string): void {
  const isMisnamed = /\.rtf$/i.test(path)
    ? !text.startsWith('{\\rtf')
    : BINARY_EXTENSION.test(path) && !isPdfSource(text);
  if (!isMisnamed) return;
  throw new UserError(
    `This server cannot make a ${extname(path)} file from text, so nothing was written. Use another ending, such as .md, .csv or .html, or one that write_file's description names.`,
  );
}
