import { truncate } from 'node:fs/promises';
import type { SafePath } from '@plumbline-mcp/kit';
import { applyEdits, type Edited } from '../edit/apply.ts';
import { MAX_EDITED_BYTES } from '../edit/match.ts';
import type { Edit } from '../edit/types.ts';
import { hashOf, hashOfFile, requireHash } from '../hash.ts';
import { lstatIfExists, type OpenFile, readWhole, withFile } from '../open-file.ts';
import { detectFormat } from '../text/format.ts';
import { type LineEnds, withLineEnds } from '../text/line-ends.ts';
import { bytesToAppend, bytesToWrite } from '../text/new-bytes.ts';
import type { Change } from './change.ts';
import type { UndoInfo } from './history.ts';
import { refuseMisnamedText, refuseTextOverDocument } from './overwrite-checks.ts';
import { refusePlaceholder } from './placeholders.ts';
import { Transaction } from './transaction.ts';
import { create, rewriteFiles } from './write.ts';

export interface WriteOptions {
  encoding?: string | undefined;
  expectedHash?: string | undefined;
  lineEnds?: LineEnds | undefined;
  allowPlaceholder?: boolean | undefined;
}

export type Written = UndoInfo & { hash?: string };

export async function write(
  change: Change,
  path: SafePath,
  given: string,
  options: WriteOptions,
): Promise<Written> {
  if (!(await lstatIfExists(path))) return createText(change, path, given, options);
  const readable = Math.max(MAX_EDITED_BYTES, change.history?.maxBytes ?? 0);
  const { inode, size, before } = await withFile(path, async (file) => {
    await checkHash(change, file, options);
    return { inode: file.stats.ino, size: file.size, before: await file.read(0, readable) };
  });
  await refuseTextOverDocument(path, before, given);
  const oldText = (await detectFormat(before))?.encoding.decode(before.subarray(0, MAX_EDITED_BYTES)) ?? '';
  if (!options.allowPlaceholder) refusePlaceholder(oldText, given);
  const text = withLineEnds(given, options.lineEnds ?? { as: oldText });
  const { bytes: after, notice } = await bytesFor(change, path, text, before, options.encoding);
  const kept =
    text !== given &&
    !options.lineEnds &&
    "The file's own line ends were kept; pass lineEnds to change them.";
  const hash = hashOf(after);
  if (size <= readable) {
    const undoInfo = before.equals(after)
      ? {}
      : await rewriteFiles(change, [{ path, inode, start: 0, before, after }]);
    return withNotices({ hash, ...undoInfo }, [notice, kept]);
  }
  // A file too large to keep loses its far end at once. Then its start is overwritten like any other file.
  const { undoInfo } = new Transaction(change, `Overwriting ${path}`, size, {});
  change.approve([path]);
  await truncate(path, readable);
  await rewriteFiles({ ...change, history: undefined }, [{ path, inode, start: 0, before, after }]);
  return withNotices({ hash, ...undoInfo }, [notice, kept]);
}

export async function append(
  change: Change,
  path: SafePath,
  text: string,
  options: WriteOptions,
): Promise<Written> {
  if (!(await lstatIfExists(path))) return createText(change, path, text, options);
  const rewrite = await withFile(path, async (file) => {
    await checkHash(change, file, options);
    const after = await bytesToAppend(text, file, options.encoding);
    return { path, inode: file.stats.ino, start: file.stats.size, before: Buffer.alloc(0), after };
  });
  return rewrite.after.length > 0 ? rewriteFiles(change, [rewrite]) : {};
}

export async function edit(
  change: Change,
  path: SafePath,
  edits: Edit[],
  options: WriteOptions & { dryRun: boolean },
): Promise<Written & Edited> {
  const { inode, before } = await withFile(path, async (file) => {
    const before = await readWhole(
      file,
      MAX_EDITED_BYTES,
      'Use append_file, or a tool made for large files.',
    );
    await checkHash(change, file, options);
    return { inode: file.stats.ino, before };
  });
  const { formats, pace } = change;
  const edited = await (formats?.edit(path, before, edits, pace.signal) ??
    applyEdits(path, before, edits, options.encoding, pace));
  for (const { oldText, newText } of options.allowPlaceholder ? [] : edits)
    refusePlaceholder(oldText, newText);
  const after = edited.bytes;
  if (options.dryRun || before.equals(after)) return { ...edited, hash: hashOf(before) };
  const undoInfo = await rewriteFiles(change, [{ path, inode, start: 0, before, after }]);
  return { ...edited, hash: hashOf(after), ...undoInfo };
}

async function checkHash({ pace }: Change, file: OpenFile, { expectedHash }: WriteOptions): Promise<void> {
  if (expectedHash) requireHash(file.path, expectedHash, await hashOfFile(file, pace));
}

async function createText(
  change: Change,
  path: SafePath,
  text: string,
  options: WriteOptions,
): Promise<Written> {
  const { encoding, expectedHash, lineEnds } = options;
  if (expectedHash) requireHash(path, expectedHash, undefined);
  const content = lineEnds ? withLineEnds(text, lineEnds) : text;
  const { bytes, notice } = await bytesFor(change, path, content, undefined, encoding);
  return withNotices({ hash: hashOf(bytes), ...(await create(change, path, bytes)) }, [notice]);
}

function bytesFor(
  { formats, pace }: Change,
  path: SafePath,
  text: string,
  before: Buffer | undefined,
  encoding: string | undefined,
) {
  const converted = formats?.create(path, text, pace.signal);
  if (!converted && !before) refuseMisnamedText(path, text);
  return converted ?? bytesToWrite(path, text, before, encoding);
}

function withNotices(written: Written, notices: (string | false | undefined)[]): Written {
  return { ...written, notice: [...notices, written.notice].filter(Boolean).join(' ') || undefined };
}
