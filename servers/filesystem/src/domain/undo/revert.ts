import { join } from 'node:path';
import { excerpt, isInside, type Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import { removeEmptyParents, truncate } from '../change/atomic-write.ts';
import { isRespelling } from '../change/locks.ts';
import { checkTransfers, relocate, type Transfer } from '../change/relocate.ts';
import { type Workspace, withLocks } from '../change/workspace.ts';
import { lstatIfExists, withFile } from '../open-file.ts';
import { fingerprintOf, fingerprintOfAppend, fingerprintOfTree } from './fingerprint.ts';
import type { JournalPath, PastChange, UndoInfo } from './journal.ts';
import { pathsOf, type Step } from './record.ts';
import { isSpliced, restoreSplices, savedBytesOf } from './restore.ts';

/** The changes that this caller could have made itself, newest first. It does not see those in other directories. */
export async function* changesFor(
  { journal, sandbox }: Workspace,
  under?: SafePath,
): AsyncGenerator<PastChange> {
  if (!journal.isOn)
    throw new UserError('Undo is switched off by --no-undo. Restore the file by other means.');
  for await (const change of journal.changes()) {
    const paths = pathsOf(change.record);
    const isWanted = under === undefined || paths.some((path) => isInside(under, path));
    if (isWanted && paths.every((path) => sandbox.allows(path, 'write'))) yield change;
  }
}

export async function findChange(workspace: Workspace, id: string, under?: SafePath): Promise<PastChange> {
  for await (const change of changesFor(workspace, under))
    if (id === 'last' || id === change.id) return change;
  throw noSuchChange(id);
}

const noSuchChange = (id: string): UserError =>
  new UserError(
    `There is no change "${excerpt(id)}" to undo: it may have expired or been undone. Call undo_change without an id for the list.`,
  );

/** `change` comes from `changesFor`, which has checked its paths. */
export async function revert(workspace: Workspace, change: PastChange, pace: Pace): Promise<UndoInfo> {
  const { journal, volumes } = workspace;
  const paths = pathsOf(change.record) as SafePath[];
  for (const path of paths) await volumes.probe(path);

  return withLocks(workspace, paths, pace, async () => {
    if (!(await lstatIfExists(change.recordPath))) throw noSuchChange(change.id);
    if (await lstatIfExists(change.planPath)) {
      throw new UserError(
        'That change was interrupted, and is still being cleaned up. Call undo_change again.',
      );
    }
    const { steps } = change.record;
    const [first] = steps;
    if (first?.kind !== 'spliced' && first?.kind !== 'appended')
      return reverseTransfers(workspace, change, pace);
    await (first.kind === 'spliced' ? restoreBytes(change) : removeAppended(first, pace));
    await journal.drop(change);
    return {};
  });
}

const changedSince = (path: string): UserError =>
  new UserError(
    `${path} has changed since, and undoing would lose that, so nothing was undone. ` +
      'Undo any later changes to it first. If another program changed it, use edit_file.',
  );

async function reverseTransfers(workspace: Workspace, change: PastChange, pace: Pace): Promise<UndoInfo> {
  const steps = change.record.steps.toReversed();
  const transfers = steps.map((step): Transfer => {
    const path = step.path as SafePath;
    if (step.kind === 'moved') return { kind: 'move', from: path, to: step.from as SafePath };
    if (step.kind !== 'deleted') return { kind: 'delete', from: path };
    return { kind: 'move', from: join(change.dataPath, step.item ?? '') as JournalPath, to: path };
  });
  for (const { from, to } of transfers) {
    if (to && !isRespelling(from, to) && (await lstatIfExists(to))) throw changedSince(to);
    if (!(await lstatIfExists(from))) throw changedSince(workspace.journal.contains(from) && to ? to : from);
  }
  // The scan comes first: whatever is written after it stops the relocation, and whatever came before, the fingerprint.
  const checked = await checkTransfers(workspace, transfers, pace, { isUndo: true });
  for (const { kind, path, after } of steps) {
    const now = await (kind === 'created' ? fingerprintOfTree : fingerprintOf)(path, pace);
    if (now !== after) throw changedSince(path);
  }
  const undoInfo = await relocate(
    workspace,
    checked,
    { tool: 'undo_change', slot: change, isUndo: true },
    pace,
  );
  for (const step of steps) {
    const made = 'madeDirectory' in step ? step.madeDirectory : undefined;
    if (made && workspace.sandbox.allows(made, 'write')) await removeEmptyParents(step.path, made);
  }
  return undoInfo;
}

async function restoreBytes(change: PastChange): Promise<void> {
  const [changed] = await restoreSplices(change.record.steps.filter(isSpliced), await savedBytesOf(change));
  if (changed) throw changedSince(changed);
}

async function removeAppended({ offset, length, after, ...step }: Step & { kind: 'appended' }, pace: Pace) {
  const path = step.path as SafePath;
  const stats = await lstatIfExists(path);
  if (stats?.size !== offset + length) throw changedSince(path);
  // Format 1 has the fingerprint of the whole file.
  const now = after.startsWith('appended:')
    ? fingerprintOfAppend(await withFile(path, (file) => file.read(offset, length)))
    : await fingerprintOf(path, pace);
  if (now !== after) throw changedSince(path);
  await truncate(path, offset, stats);
}

export function describeChange({ record }: PastChange): string {
  const steps = record.steps.map((step) => {
    const subject = step.kind === 'moved' ? `${step.from} -> ${step.path}` : step.path;
    return `${step.kind === 'spliced' ? 'changed' : step.kind} ${subject}`;
  });
  return `${record.tool} ${steps[0]}${steps.length > 1 ? ` and ${steps.length - 1} more` : ''}`;
}
