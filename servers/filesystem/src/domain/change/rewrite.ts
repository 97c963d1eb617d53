import type { Stats } from 'node:fs';
import type { Pace, SafePath } from '@plumbline-mcp/kit';
import { applyEdits, type Edited } from '../edit/apply.ts';
import { MAX_EDITED_BYTES } from '../edit/match.ts';
import type { Edit } from '../edit/types.ts';
import { hashOf, hashOfFile, requireHash } from '../hash.ts';
import { entryAt, type OpenFile, readWhole, withFile } from '../open-file.ts';
import { bytesToAppend, bytesToWrite } from '../text/new-bytes.ts';
import { fingerprintOf, MAX_HASHED_BYTES } from '../undo/fingerprint.ts';
import type { Receipt } from '../undo/journal.ts';
import { differenceOf } from '../undo/splice.ts';
import { appendInPlace, makeParents, writeAtomically } from './atomic-write.ts';
import { exclusively, type Workspace } from './workspace.ts';

/** The longer a write, the likelier that a kill cuts it short. An append of more replaces the file instead. */
const MAX_IN_PLACE_APPEND = 64 * 1024;

export interface WriteOptions {
  encoding?: string | undefined;
  expectedHash?: string | undefined;
  irreversible?: boolean | undefined;
}

export type Written = Receipt & { hash?: string };

export function write(workspace: Workspace, path: SafePath, text: string, options: WriteOptions, pace: Pace) {
  return exclusively(workspace, [path], pace, async (): Promise<Written> => {
    if (!entryAt(path)) return create(workspace, 'write_file', path, text, options, pace);
    const { journal } = workspace;
    const { stats, before, bytes, notice } = await withFile(path, async (file) => {
      await checkHash(file, options, pace);
      journal.requireRoom(`Overwriting ${path}`, file.size, options.irreversible);
      const before = journal.canKeep(file.size) ? file.read(0, file.size) : undefined;
      return { stats: file.stats, before, ...(await bytesToWrite(text, file, options.encoding)) };
    });
    const written = await replace(
      workspace,
      { tool: 'write_file', path, stats, before, bytes },
      options,
      pace,
    );
    return notice ? { ...written, notice: [notice, written.notice].join(' ').trim() } : written;
  });
}

export function append(
  workspace: Workspace,
  path: SafePath,
  text: string,
  options: WriteOptions,
  pace: Pace,
) {
  return exclusively(workspace, [path], pace, async (): Promise<Written> => {
    const tool = 'append_file';
    if (!entryAt(path)) return create(workspace, tool, path, text, options, pace);
    const { stats, before, added } = await withFile(path, async (file) => {
      await checkHash(file, options, pace);
      const added = await bytesToAppend(text, file, options.encoding);
      const isReplaced = added.length > MAX_IN_PLACE_APPEND && file.size <= MAX_EDITED_BYTES;
      return { stats: file.stats, added, before: isReplaced ? file.read(0, file.size) : undefined };
    });
    if (before)
      return replace(
        workspace,
        { tool, path, stats, before, bytes: Buffer.concat([before, added]) },
        options,
        pace,
      );
    await appendInPlace(path, added);
    const change = { tool, kind: 'appended', path, offset: stats.size, length: added.length } as const;
    return workspace.journal.add(change, () => fingerprintOf(path, pace));
  });
}

export function edit(
  workspace: Workspace,
  path: SafePath,
  edits: Edit[],
  options: WriteOptions & { dryRun: boolean },
  pace: Pace,
): Promise<Written & Edited> {
  return exclusively(workspace, [path], pace, async () => {
    const { stats, before } = await withFile(path, async (file) => {
      const before = readWhole(file, MAX_EDITED_BYTES, 'Use append_file, or a tool made for large files.');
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
  const { bytes } = await bytesToWrite(text, undefined, encoding);
  const madeDirectory = await makeParents(path);
  const { hash, after } = await writeAndHash(path, bytes, undefined, pace);
  return { hash, ...(await journal.add({ tool, kind: 'created', path, madeDirectory }, after)) };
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
  journal.requireRoom(`Changing ${path}`, size, irreversible);
  const { hash, after } = await writeAndHash(path, bytes, stats, pace);
  if (!difference || !journal.canKeep(size)) return { hash, ...journal.notKept() };
  const { offset, length, removed } = difference;
  return { hash, ...(await journal.add({ tool, kind: 'spliced', path, offset, length }, after, removed)) };
}

async function writeAndHash(path: SafePath, bytes: Buffer, previous: Stats | undefined, pace: Pace) {
  const hash = hashOf(bytes);
  pace.signal.throwIfAborted();
  await writeAtomically(path, bytes, previous);
  return { hash, after: async () => (bytes.length <= MAX_HASHED_BYTES ? hash : fingerprintOf(path, pace)) };
}
