// Mistakes that models make when they write a whole file.
import { extname } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { typeOfBytes } from '../media.ts';
import { formatSize } from '../sizes.ts';
import { detectFormat, SAMPLE_BYTES } from '../text/format.ts';

const BINARY_EXTENSION =
  /\.(docx?|xlsx?|pptx?|od[tsp]|pages|numbers|epub|pdf|zip|png|jpe?g|gif|webp|heic|sqlite3?)$/i;

/** A line that stands for text left out, such as `// ... rest unchanged ...` or `# existing code here`. */
const PLACEHOLDER =
  /^[ \t]*(?=[/#<{[(;%*.…-])(?=.{0,120}$)(?:(?=.*(?:\.\.\.|…)).*\b(?:rest|remaining|existing|unchanged|same|omitted|previous|other|more)\b|.*\b(?:rest of (?:the )?\w+|(?:remains?|stays?) (?:the same|unchanged)|existing code|omitted for brevity)\b).*$/gim;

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

/** What the caller may not have meant by replacing `old`, which is the start of a file of `oldSize` bytes. */
export async function overwriteWarnings(
  old: Buffer,
  oldSize: number,
  text: string,
  size: number,
): Promise<string[]> {
  const format = await detectFormat(old);
  if (!format) return [];
  const warnings: string[] = [];
  const [before, after] = [format.encoding.decode(old.subarray(0, SAMPLE_BYTES)), text].map(lineEndsOf);
  if (before && after && before !== after) {
    warnings.push(
      `The file had ${before} line ends and now has ${after}, as given. edit_file keeps a file's own.`,
    );
  }
  const placeholders = size < oldSize ? (text.match(PLACEHOLDER) ?? []) : [];
  const oldText = placeholders.length > 0 ? format.encoding.decode(old) : '';
  const placeholder = placeholders.slice(0, 100).find((line) => !oldText.includes(line.trim()));
  if (placeholder) {
    warnings.push(
      `Warning: the file shrank from ${formatSize(oldSize)} to ${formatSize(size)}, and "${placeholder.trim()}" was written literally: ` +
        'the text that it stands for is gone. If that is a mistake, call undo_change, then use edit_file.',
    );
  }
  return warnings;
}

/** The kind that most of the first lines have. */
function lineEndsOf(text: string): string | undefined {
  const ends = text.slice(0, SAMPLE_BYTES).match(/\r\n|\n|\r(?!$)/g) ?? [];
  const count = (end: string): number => ends.filter((other) => other === end).length;
  const [most] = Object.entries({ LF: '\n', CRLF: '\r\n', CR: '\r' }).sort(
    ([, a], [, b]) => count(b) - count(a),
  );
  return ends.length > 0 ? most?.[0] : undefined;
}
