import { existsSync, lstatSync } from 'node:fs';
import { readFile, rm, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Pace } from '@plumbline-mcp/kit';
import { excerpt, isInside, type SafePath, UserError } from '@plumbline-mcp/kit';
import { flush, makeParents, truncate, writeAtomically } from '../change/atomic-write.ts';
import { relocate } from '../change/relocate.ts';
import { requireNoGrantInside } from '../change/survey.ts';
import { exclusively, type Workspace } from '../change/workspace.ts';
import { entryAt, withFile } from '../open-file.ts';
import { fingerprintOf, fingerprintOfTree } from './fingerprint.ts';
import type { Slot } from './journal.ts';
import { type ChangeRecord, pathsOf } from './record.ts';
import { unsplice } from './splice.ts';

export type PastChange = Slot & { record: ChangeRecord };

/** The changes that this caller could have made itself, newest first. Those of other grants do not exist for it. */
export function* changesFor({ journal, sandbox }: Workspace, under?: SafePath): Generator<PastChange> {
  if (!journal.isOn)
    throw new UserError('Undo is switched off by --no-undo. Restore the file by other means.');
  for (const change of journal.changes()) {
    const paths = pathsOf(change.record);
    const isWanted = under === undefined || paths.some((path) => isInside(under, path));
    if (isWanted && paths.every((path) => sandbox.allows(path, 'write'))) yield change;
  }
}

export function findChange(workspace: Workspace, id: string, under?: SafePath): PastChange {
  for (const change of changesFor(workspace, under)) if (id === 'last' || id === change.id) return change;
  throw noSuchChange(id);
}

const noSuchChange = (id: string): UserError =>
  new UserError(
    `There is no change "${excerpt(id)}" to undo: it may have expired or been undone. Call undo_change without an id for the list.`,
  );

export function revert(workspace: Workspace, change: PastChange, pace: Pace): Promise<void> {
  const { record } = change;
  const paths = pathsOf(record).filter((path) => workspace.sandbox.allows(path, 'write'));
  const [path, origin = path] = paths as [SafePath, SafePath?];

  return exclusively(workspace, paths, pace, async () => {
    if (!existsSync(change.recordPath)) throw noSuchChange(change.id);
    const now =
      record.kind === 'created' ? fingerprintOfTree(workspace, path, pace) : fingerprintOf(path, pace);
    if ((await now) !== record.after) throw changedSince(path);
    requireNoGrantInside(workspace, path);

    if (record.kind === 'spliced') await restoreBytes(path, change, record);
    else if (record.kind === 'appended') await removeAppended(path, record);
    else if (record.kind === 'created') await rm(path, { recursive: true });
    else {
      if (entryAt(origin)) throw changedSince(origin);
      await makeParents(origin);
      await relocate(record.kind === 'moved' ? path : change.dataPath, origin, pace);
    }
    if ('madeDirectory' in record) await removeMadeParents(workspace, path, record.madeDirectory);
    await flush(dirname(path));
    await workspace.journal.drop(change);
  });
}

const changedSince = (path: string): UserError =>
  new UserError(
    `${path} has changed since, and undoing would lose that, so nothing was undone. ` +
      'Undo any later changes to it first. If another program changed it, use edit_file.',
  );

type Range = { offset: number; length: number };

async function restoreBytes(path: SafePath, { dataPath, size }: Slot, range: Range): Promise<void> {
  const removed = await readFile(dataPath);
  if (removed.length !== size)
    throw new UserError('The saved text of that change is damaged. Use edit_file instead.');
  const { stats, bytes } = await withFile(path, (file) => ({
    stats: file.stats,
    bytes: file.read(0, file.size),
  }));
  await writeAtomically(path, unsplice(bytes, { ...range, removed }), stats);
}

async function removeAppended(path: SafePath, { offset, length }: Range): Promise<void> {
  // Another program appended at the same moment as we did.
  if (lstatSync(path).size !== offset + length) throw changedSince(path);
  await truncate(path, offset);
}

async function removeMadeParents({ sandbox }: Workspace, path: SafePath, outermost: string | undefined) {
  for (let parent = dirname(path); outermost && isInside(outermost, parent); parent = dirname(parent)) {
    // One that something else has been put in since is not empty, and stays.
    if (sandbox.allows(parent, 'write')) await rmdir(parent).catch(() => {});
  }
}

export function describeChange({ record }: PastChange): string {
  const subject = record.kind === 'moved' ? `${record.from} -> ${record.path}` : record.path;
  return `${record.tool} ${record.kind === 'spliced' ? 'changed' : record.kind} ${subject}`;
}
