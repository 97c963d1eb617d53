import { type Pace, UserError } from '@plumbline-mcp/kit';
import { encodeExactly } from '../text/encodings.ts';
import { requireText, type TextFormat } from '../text/format.ts';
import { isAsciiText, isEncodingUnknown, maySplitCharacter, unknownEncoding } from '../text/new-bytes.ts';
import { EditBuffer } from './edit-buffer.ts';
import { findReplacements } from './match.ts';
import type { Edit, Replacement } from './types.ts';

export interface Edited {
  bytes: Buffer;
  /** The text before, with LF line ends, and the changes to it. */
  original: string;
  changes: Replacement[];
}

/** Applies all the edits or none. */
export function applyEdits(
  path: string,
  bytes: Buffer,
  edits: Edit[],
  encoding: string | undefined,
  pace: Pace,
): Promise<Edited> {
  return changeText(path, bytes, encoding, async (draft, format) => {
    for (const [index, edit] of edits.entries()) {
      try {
        // A mark copied from some other reader's output is not part of the text.
        const [oldText, newText] = [edit.oldText, edit.newText].map((part) =>
          withLf(format.bomLength > 0 ? part.replace(/^\ufeff/, '') : part, format),
        ) as [string, string];
        draft.apply(findReplacements(draft.text, { ...edit, oldText, newText }));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const which = edits.length > 1 ? `That was edit ${index + 1} of ${edits.length}. ` : '';
        throw new UserError(`${error.message}\n${which}The file was not changed.`);
      }
      if (pace.isDue) await pace.rest(index);
    }
  });
}

/** `change` works on the text with LF line ends. Every byte that it leaves alone is copied from the original. */
export async function changeText(
  path: string,
  bytes: Buffer,
  encoding: string | undefined,
  change: (draft: EditBuffer, format: TextFormat) => void | Promise<void>,
): Promise<Edited> {
  const format = await requireText(path, bytes, encoding);
  const text = format.encoding.decode(bytes.subarray(format.bomLength));
  const original = withLf(text, format);
  const draft = new EditBuffer(original);
  await change(draft, format);
  const changes = draft.changes();
  return {
    bytes: splice(path, bytes, format, text, inOwnLineEnds(text, format, changes)),
    original,
    changes,
  };
}

const withLf = (text: string, { lineBreak }: TextFormat): string =>
  text.replaceAll(lineBreak === '\r' ? /\r\n?/g : '\r\n', '\n');

/** Moves changes from the LF view to the real text, and gives new lines the ending of the line they are put in. */
function inOwnLineEnds(text: string, { lineBreak }: TextFormat, changes: Replacement[]): Replacement[] {
  let nextPair = text.indexOf('\r\n');
  if (nextPair < 0 && lineBreak === '\n') return changes;
  let pairs = 0;
  const locate = (inView: number): number => {
    for (; nextPair >= 0 && nextPair - pairs < inView; pairs++) nextPair = text.indexOf('\r\n', nextPair + 2);
    return inView + pairs;
  };
  return changes.map((change) => {
    const [start, end] = [locate(change.start), locate(change.end)];
    if (!change.text.includes('\n')) return { start, end, text: change.text };
    const following = text.indexOf('\n', start);
    const nearest = following >= 0 ? following : text.lastIndexOf('\n');
    const ending = text[nearest - 1] === '\r' ? '\r\n' : lineBreak;
    return { start, end, text: change.text.replaceAll('\n', ending) };
  });
}

function splice(
  path: string,
  bytes: Buffer,
  format: TextFormat,
  text: string,
  changes: Replacement[],
): Buffer {
  const { encoding, bomLength } = format;
  const isUnknown = isEncodingUnknown(format, bytes);
  const parts: Buffer[] = [];
  const expected: string[] = [];
  let inText = 0;
  let inBytes = bomLength;
  let keptFrom = 0;
  const advanceTo = (end: number): void => {
    inBytes += encoding.measure(bytes.subarray(inBytes), text.slice(inText, end));
    inText = end;
    if (isUnknown && maySplitCharacter(bytes, inBytes)) throw unknownEncoding(path);
  };
  for (const { start, end, text: inserted } of changes) {
    if (isUnknown && !isAsciiText(inserted)) throw unknownEncoding(path);
    expected.push(text.slice(inText, start), inserted);
    advanceTo(start);
    parts.push(bytes.subarray(keptFrom, inBytes), encodeExactly(encoding, inserted));
    advanceTo(end);
    keptFrom = inBytes;
  }
  const result = Buffer.concat([...parts, bytes.subarray(keptFrom)]);
  // In a legacy encoding, places are found by encoding the text again, which damaged bytes can throw off.
  if (
    encoding.isLenientUtf8 ||
    encoding.decode(result.subarray(bomLength)) === expected.join('') + text.slice(inText)
  ) {
    return result;
  }
  throw new UserError(
    `The file is not valid ${encoding.name}, so it cannot be edited safely. Check \`encoding\`.`,
  );
}
