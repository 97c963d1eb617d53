import type { Stats } from 'node:fs';
import type { Pace, SafePath } from '@plumbline-mcp/kit';
import { applyEdits, type Edited } from '../edit/apply.ts';
import { MAX_EDITED_BYTES } from '../edit/match.ts';
import type { Edit } from '../edit/types.ts';
import { hashOf, hashOfFile, requireHash } from '../hash.ts';
import { lstatIfExists, type OpenFile, readWhole, withFile } from '../open-file.ts';
import { bytesToAppend, bytesToWrite } from '../text/new-bytes.ts';
import { fingerprintOf, fingerprintOfAppend, MAX_HASHED_BYTES, stampOf } from '../undo/fingerprint.ts';
import type { UndoInfo } from '../undo/journal.ts';
import { differenceOf } from '../undo/splice.ts';
import {
  appendInPlace,
  makeParents,
  missingParent,
  removeEmptyParents,
  writeAtomically,
} from './atomic-write.ts';
import { misnamedWarning, overwriteWarnings, refuseTextOverDocument } from './overwrite-checks.ts';
import { type Workspace, withLocks } from './workspace.ts';

/** The longer a write, the likelier that a kill cuts it short. An append of more replaces the file instead. */
const MAX_IN_PLACE_APPEND = 64 * 1024;

export interface WriteOptions {
  encoding?: string | undefined;
  expectedHash?: string | undefined;
  irreversible?: boolean | undefined;
}

export type Written = UndoInfo & { hash?: string };

export function write(workspace: Workspace, path: SafePath, text: string, options: WriteOptions, pace: Pace) {
  return withLocks(workspace, [path], pace, async (): Promise<Written> => {
    if (!(await lstatIfExists(path))) return create(workspace, 'write_file', path, text, options, pace);
    const { journal } = workspace;
    const { stats, before, bytes, notices } = await withFile(path, async (file) => {
      await checkHash(file, options, pace);
      journal.requireUndoable(`Overwriting ${path}`, file.size, options.irreversible);
      const before = journal.canKeep(file.size) ? await file.read(0, file.size) : undefined;
      const old = before ?? (await file.read(0, MAX_EDITED_BYTES));
      await refuseTextOverDocument(path, old, text);
      const { bytes, notice } = await bytesToWrite(path, text, old, options.encoding);
      const warnings = await overwriteWarnings(old, file.size, text, bytes.length);
      return { stats: file.stats, before, bytes, notices: [notice, ...warnings] };
    });
    const written = await replace(
      workspace,
      { tool: 'write_file', path, stats, before, bytes },
      options,
      pace,
    );
    return withNotices(written, notices);
  });
}

export function append(
  workspace: Workspace,
  path: SafePath,
  text: string,
  options: WriteOptions,
  pace: Pace,
) {
  return withLocks(workspace, [path], pace, async (): Promise<Written> => {
    const tool = 'append_file';
    if (!(await lstatIfExists(path))) return create(workspace, tool, path, text, options, pace);
    const { stats, before, added } = await withFile(path, async (file) => {
      await checkHash(file, options, pace);
      const added = await bytesToAppend(text, file, options.encoding);
      const isReplaced = added.length > MAX_IN_PLACE_APPEND && file.size <= MAX_EDITED_BYTES;
      return { stats: file.stats, added, before: isReplaced ? await file.read(0, file.size) : undefined };
    });
    if (before)
      return replace(
        workspace,
        { tool, path, stats, before, bytes: Buffer.concat([before, added]) },
        options,
        pace,
      );
    await appendInPlace(path, added);
    const { journal } = workspace;
    const range = { offset: stats.size, length: added.length };
    return journal.add(journal.newSlot(0), tool, () => [
      { kind: 'appended', path, ...range, after: fingerprintOfAppend(added) },
    ]);
  });
}

export function edit(
  workspace: Workspace,
  path: SafePath,
  edits: Edit[],
  options: WriteOptions & { dryRun: boolean },
  pace: Pace,
): Promise<Written & Edited> {
  return withLocks(workspace, [path], pace, async () => {
    const { stats, before } = await withFile(path, async (file) => {
      const before = await readWhole(
        file,
        MAX_EDITED_BYTES,
        'Use append_file, or a tool made for large files.',
      );
      await checkHash(file, options, pace);
      return { stats: file.stats, before };
    });
    const edited = await applyEdits(path, before, edits, options.encoding, pace);
    if (options.dryRun) return { ...edited, hash: hashOf(before) };
    const replacement = { tool: 'edit_file', path, stats, before, bytes: edited.bytes };
    return { ...edited, ...(await replace(workspace, replacement, options, pace)) };
  });
}

async function checkHash(file: OpenFile, { expectedHash }: WriteOptions, pace: Pace): Promise<void> {
  if (expectedHash) requireHash(file.path, expectedHash, await hashOfFile(file, pace));
}

async function create(
  { journal }: Workspace,
  tool: string,
  path: SafePath,
  text: string,
  { encoding, expectedHash }: WriteOptions,
  pace: Pace,
): Promise<Written> {
  if (expectedHash) requireHash(path, expectedHash, undefined);
  const { bytes } = await bytesToWrite(path, text, undefined, encoding);
  const madeDirectory = await missingParent(path);
  pace.signal.throwIfAborted();
  await makeParents(path);
  await writeAtomically(path, bytes, undefined).catch(async (error) => {
    await removeEmptyParents(path, madeDirectory);
    throw error;
  });
  const hash = hashOf(bytes);
  const undoInfo = await journal.add(journal.newSlot(0), tool, async () => {
    const after = bytes.length <= MAX_HASHED_BYTES ? hash : await fingerprintOf(path, pace);
    return [{ kind: 'created', path, madeDirectory, after }];
  });
  return withNotices({ hash, ...undoInfo }, [misnamedWarning(path, text)]);
}

function withNotices(written: Written, notices: (string | undefined)[]): Written {
  const notice = [...notices, written.notice].filter(Boolean).join(' ');
  return notice ? { ...written, notice } : written;
}

interface Replacement {
  tool: string;
  path: SafePath;
  stats: Stats;
  /** Undefined if the old content is not being kept. */
  before: Buffer | undefined;
  bytes: Buffer;
}

async function replace(
  { journal }: Workspace,
  { tool, path, stats, before, bytes }: Replacement,
  { irreversible }: WriteOptions,
  pace: Pace,
): Promise<Written> {
  if (before?.equals(bytes)) return { hash: hashOf(bytes) };
  const difference = before && differenceOf(before, bytes);
  const size = difference?.removed.length ?? stats.size;
  journal.requireUndoable(`Changing ${path}`, size, irreversible);
  const hash = hashOf(bytes);
  pace.signal.throwIfAborted();
  if (!difference || !journal.canKeep(size)) {
    await writeAtomically(path, bytes, stats);
    return { hash, ...journal.notUndoable() };
  }

  const { offset, length, removed } = difference;
  const slot = journal.newSlot(size);
  const step = { kind: 'spliced', path, offset, length, before: stampOf(stats), after: hash } as const;
  // The old bytes are saved before they are replaced, so that a kill in between cannot lose them.
  const undoInfo = await journal.add(slot, tool, () => [step], removed);
  await writeAtomically(path, bytes, stats).catch(async (error) => {
    await journal.drop(slot).catch(() => {});
    throw error;
  });
  if (bytes.length <= MAX_HASHED_BYTES) return { hash, ...undoInfo };
  const updated = await journal.add(slot, tool, async () => [
    { ...step, after: await fingerprintOf(path, pace) },
  ]);
  return { hash, ...(undoInfo.changeId ? updated : undoInfo) };
}
