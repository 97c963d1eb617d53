// The one way to move, copy or delete files and trees, for the tools and for undo. Several transfers are one change.
//
//   1. Each source is scanned, and every entry is checked against the sandbox where it is and where it will be.
//   2. The plan is saved.
//   3. Each transfer is placed. On one volume that is a rename. Otherwise a copy is made under a hidden name and renamed
//      into place; then the source is renamed to a hidden name, and must still match its scan. Nothing is removed yet.
//   4. The change is recorded for undo, the plan is marked as done, and the hidden sources are removed.
//
// An error before step 4 rolls everything back. After a kill, the next server completes the plan (recovery.ts).
import { constants } from 'node:fs';
import { access, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCode, flush, heldFileAdvice, type Pace, UserError } from '@plumbline-mcp/kit';
import type { Change } from './change.ts';
import { makeParents, missingParent } from './disk.ts';
import type { UndoInfo } from './history.ts';
import { isRespelling } from './locks.ts';
import type { PlannedTransfer } from './plans.ts';
import { finish, hiddenPaths, rollBack } from './relocation-end.ts';
import { Transaction } from './transaction.ts';
import { approveTransfers, type CheckedTransfer, requireAccess, requireFree } from './transfer-checks.ts';
import { copyTree, requireRemovable, UncopyableError } from './tree-files.ts';
import { scanTree, signatureOf, type TreeScan } from './tree-scan.ts';
import type { Workspace } from './workspace.ts';

/** Even an empty file takes up some of the disk. */
export const storedSize = ({ bytes, entries }: TreeScan): number => bytes + entries.length * 512;

/** Makes all the transfers or none. What is deleted goes into the history, if that can keep it. */
export async function relocate(change: Change, transfers: CheckedTransfer[]): Promise<UndoInfo> {
  approveTransfers(change, transfers);
  const deletes = transfers.filter(({ kind }) => kind === 'delete');
  const size = deletes.reduce((sum, { scan }) => sum + storedSize(scan), 0);
  const transaction = new Transaction(change, `Deleting ${deletes[0]?.from}`, size, {});
  const { name, isRecorded } = transaction.plan;
  const storage = isRecorded && deletes.length > 0 && change.history?.storageOf(name);
  return change.plans.whileRunning(name, async () => {
    if (!storage) return run(change, transaction, transfers);
    const kept = transfers.map((transfer, index) =>
      transfer.to ? transfer : { ...transfer, to: deletes.length > 1 ? join(storage, `${index}`) : storage },
    );
    return run(change, transaction, kept).catch((error) => {
      change.pace.signal.throwIfAborted();
      if (heldFileAdvice(error) || (error instanceof UserError && !(error instanceof UncopyableError)))
        throw error;
      transaction.goOnUnrecorded(error);
      return run(change, transaction, transfers);
    });
  });
}

async function run(
  change: Change,
  transaction: Transaction,
  transfers: CheckedTransfer[],
): Promise<UndoInfo> {
  const { plan } = transaction;
  const save = () => transaction.savePlan();
  plan.transfers = [];
  for (const { kind, from, to, scan } of transfers) {
    const madeDirectory = to && kind !== 'delete' ? await missingParent(to) : undefined;
    plan.transfers.push({ kind, from, to, madeDirectory, inode: scan.stats.ino, signature: scan.signature });
  }
  await save();
  try {
    for (const [index, transfer] of transfers.entries()) {
      change.pace.signal.throwIfAborted();
      const planned = plan.transfers[index] as PlannedTransfer;
      await place(change, transfer, planned, { ...hiddenPaths(plan, planned, index), save }, change.pace);
    }
    await transaction.record({ transfers: plan.transfers });
    plan.isDone = true;
    if (plan.transfers.some(({ to, copySignature }) => !to || copySignature)) await save();
  } catch (error) {
    plan.isDone = false;
    const stranded = await rollBack(change, plan, { isOwnPlan: true });
    if (!stranded) throw error;
    throw new UserError(
      `The change failed, and could not be rolled back whole because another program was writing there. ${stranded}`,
    );
  }
  const leftOver = await finish(change, plan);
  const { changeId, notice } = transaction.undoInfo;
  return { changeId, notice: [notice, leftOver].filter(Boolean).join(' ') || undefined };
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
