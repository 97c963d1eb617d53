// The one way to move, copy or delete files and trees, for the tools and for undo. Several transfers are one change.
//
//   1. Each source is scanned, and every entry is checked against the sandbox where it is and where it will be.
//   2. The plan is saved in the journal.
//   3. Each transfer is placed. On one volume that is a rename. Otherwise a copy is made under a hidden name and renamed
//      into place; then the source is renamed to a hidden name, and must still match its scan. Nothing is removed yet.
//   4. The plan is marked as done, the change is recorded for undo, and the hidden sources are removed.
//
// An error before step 4 rolls everything back. After a kill, the next server completes the plan (recovery.ts).
import { constants } from 'node:fs';
import { access, readdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errorCode, foldName, mayBeInside, type Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import type { JournalPath, Slot, UndoInfo } from '../undo/journal.ts';
import type { Plan, PlannedTransfer } from '../undo/record.ts';
import { ancestorsOf } from '../volumes.ts';
import { flush, makeParents, missingParent } from './atomic-write.ts';
import { isRespelling } from './locks.ts';
import { finish, hiddenPaths, lockPlan, rollBack } from './recovery.ts';
import { copyTree, requireRemovable } from './tree-files.ts';
import { scanTree, signatureOf, type TreeScan } from './tree-scan.ts';
import type { Workspace } from './workspace.ts';

export interface Transfer {
  /** A delete has the journal as its `to`, and is final without one. */
  kind: 'move' | 'copy' | 'delete';
  from: SafePath | JournalPath;
  to?: SafePath | JournalPath | undefined;
}

export type CheckedTransfer = Transfer & { scan: TreeScan };

/** Scans the sources and refuses what must not or cannot be done. Nothing is changed, so this is also a dry run. */
export async function checkTransfers(
  workspace: Workspace,
  transfers: Transfer[],
  pace: Pace,
  { isUndo = false } = {},
) {
  const checked: CheckedTransfer[] = [];
  for (const transfer of transfers) {
    const { kind, from, to } = transfer;
    if (kind !== 'copy') requireNoAllowedDirectoryIn(workspace, from);
    const scan = await scanTree(from, pace);
    // Undoing a copy removes only what the copy made, which may include a .git directory.
    requireAccess(workspace, from, scan, kind === 'delete' && !isUndo ? 'write' : 'read');
    if (kind === 'delete') await requireRemovable(from, scan);
    if (to) {
      await requireFree(transfer, to);
      if (!isRespelling(from, to) && mayBeInside(from, to))
        throw new UserError(`${to} is inside ${from} itself. Choose a destination outside it.`);
      requireNoAllowedDirectoryIn(workspace, to);
      requireAccess(workspace, to, scan, 'read');
    }
    checked.push({ ...transfer, scan });
  }
  requireIndependent(transfers);
  return checked;
}

/** Makes all the transfers or none. The caller holds the locks. `slot` records the change, or holds the one to undo. */
export async function relocate(
  workspace: Workspace,
  transfers: CheckedTransfer[],
  { tool, slot, isUndo = false }: { tool: string; slot: Slot; isUndo?: boolean },
  pace: Pace,
): Promise<UndoInfo> {
  const { journal } = workspace;
  const plan: Plan = { version: 2, tool, subject: journal.subject, isUndo, isDone: false, transfers: [] };
  for (const { kind, from, to, scan } of transfers) {
    const madeDirectory = to && !journal.contains(to) ? await missingParent(to) : undefined;
    plan.transfers.push({ kind, from, to, madeDirectory, inode: scan.stats.ino, signature: scan.signature });
  }
  // A journal that cannot be written stops only a change that keeps something in it.
  const needsJournal = transfers.some(({ to }) => to && journal.contains(to));
  const save = () =>
    journal.savePlan(slot, plan).catch((error) => (needsJournal ? Promise.reject(error) : undefined));

  const unlock = await lockPlan(slot);
  try {
    try {
      await save();
      for (const [index, transfer] of transfers.entries()) {
        pace.signal.throwIfAborted();
        const planned = plan.transfers[index] as PlannedTransfer;
        await place(workspace, transfer, planned, { ...hiddenPaths(slot, planned, index), save }, pace);
      }
      plan.isDone = true;
      if (plan.transfers.some(({ to, copySignature }) => !to || copySignature)) await save();
    } catch (error) {
      plan.isDone = false;
      const stranded = await rollBack(journal, slot, plan, { isOwnPlan: true });
      if (stranded.length === 0) throw error;
      throw new UserError(
        `The change failed, and could not be rolled back whole because another program was writing there. Nothing is lost: see ${stranded.join(', ')}.`,
      );
    }
    return await finish(journal, slot, plan);
  } finally {
    unlock?.();
  }
}

async function place(
  workspace: Workspace,
  transfer: CheckedTransfer,
  planned: PlannedTransfer,
  { staged, setAside, save }: ReturnType<typeof hiddenPaths> & { save(): Promise<unknown> },
  pace: Pace,
): Promise<void> {
  const { kind, from, to, scan } = transfer;
  if (to) {
    await makeParents(to);
    if (kind !== 'copy' && (await tryRename(workspace, transfer, to, setAside, pace))) return;
    if (kind !== 'copy') {
      await access(dirname(from), constants.W_OK);
      await requireRemovable(from, scan);
    }
    await copyTree(from, staged, scan, kind !== 'copy', pace);
    planned.copySignature = (await scanTree(staged, pace)).signature;
    await save();
    await requireFree(transfer, to);
    await rename(staged, to);
    await flush(dirname(to));
    if (kind === 'copy') return;
  }
  await rename(from, setAside);
  await flush(dirname(from));
  if ((await signatureOf(setAside, pace)) === scan.signature) return;
  throw new UserError(`Another program changed ${from} meanwhile, so it was left where it is. Try again.`);
}

/** False if the tree has to be copied: to another volume, or because a read-only directory cannot change its parent. */
async function tryRename(
  workspace: Workspace,
  transfer: CheckedTransfer,
  to: string,
  setAside: string,
  pace: Pace,
) {
  const { from, scan } = transfer;
  // Another program may have added a denied file since the scan, so the tree is checked again where no tool can read it.
  const isRechecked = workspace.policy.deny.length > 0 && scan.stats.isDirectory();
  // Some volumes do nothing when both names lead to the same entry.
  const goesAside = isRechecked || isRespelling(from, to);
  if (goesAside) await rename(from, setAside);
  if (isRechecked) {
    const now = await scanTree(setAside, pace);
    for (const path of [from, to]) requireAccess(workspace, path, now, 'read');
  }
  await requireFree(transfer, to);
  try {
    await rename(goesAside ? setAside : from, to);
  } catch (error) {
    const isReadOnly = scan.stats.isDirectory() && !(scan.stats.mode & 0o200);
    if (errorCode(error) !== 'EXDEV' && !(errorCode(error) === 'EACCES' && isReadOnly)) throw error;
    if (goesAside) await rename(setAside, from);
    return false;
  }
  await Promise.all([...new Set([dirname(from), dirname(to)])].map(flush));
  return true;
}

export const alreadyExists = (path: string): UserError =>
  new UserError(`Destination already exists: ${path}. Give the full new path, or delete that one first.`);

async function requireFree({ kind, from }: Transfer, to: string): Promise<void> {
  if (!(await lstatIfExists(to))) return;
  // By the listing, since some volumes give each spelling of one file an inode of its own.
  const isItself =
    kind === 'move' && isRespelling(from, to) && !(await readdir(dirname(to))).includes(basename(to));
  if (!isItself) throw alreadyExists(to);
}

/** Acting on a directory must not get around a rule for something inside it. */
function requireAccess(
  { sandbox, journal }: Workspace,
  top: string,
  { entries }: TreeScan,
  access: 'read' | 'write',
) {
  if (journal.contains(top)) return;
  for (const { relative } of entries) {
    const path = join(top, relative);
    if (sandbox.allows(path, access)) continue;
    // This throws the sandbox's own reason, which may name a file that is visible.
    if (sandbox.allows(path, 'read')) sandbox.resolveEntry(path, access);
    throw new UserError(
      `Access denied - this would touch files in ${top} that are covered by --deny or belong to the undo journal. Act on its other entries one by one.`,
    );
  }
}

/** The directories that the user configured, or the client offered, stay where they are. */
function requireNoAllowedDirectoryIn({ sandbox, policy }: Workspace, path: string): void {
  const allowed = [...sandbox.directories, ...policy.readOnly].find(({ real }) => mayBeInside(path, real));
  if (!allowed) return;
  throw new UserError(
    `Access denied - ${allowed.real} is an allowed directory itself, and cannot be moved, replaced or deleted. Act on what is in it.`,
  );
}

/** Transfers are checked and rolled back one by one, so none may touch a path of another. */
function requireIndependent(transfers: Transfer[]): void {
  const paths = transfers.flatMap(({ from, to }, index) =>
    (to ? [from, to] : [from]).map((path) => ({ path, index })),
  );
  const owners = new Map(paths.map(({ path, index }) => [foldName(path), index]));
  for (const { path, index } of paths) {
    const key = foldName(path);
    if ([key, ...ancestorsOf(key)].every((other) => (owners.get(other) ?? index) === index)) continue;
    throw new UserError(`${path} is part of two steps of this change. Make them in separate calls.`);
  }
}
