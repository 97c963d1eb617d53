// The two ends of a relocation (see relocate.ts): finishing it and rolling it back. Both work from the plan and from what
// is on disk alone, and can be repeated, so they also complete a plan whose server was killed.
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCode, listSome, Pace } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import { removeEmptyParents } from './disk.ts';
import { isRespelling } from './locks.ts';
import { idOf, type Plan, type PlannedTransfer } from './plans.ts';
import { abandon, commit } from './transaction.ts';
import { mergeTree, removeTree } from './tree-files.ts';
import { signatureOf } from './tree-scan.ts';
import type { Shared } from './workspace.ts';

/** Cleaning up goes on when the call is cancelled. */
const uncancelled = (): Pace => new Pace({});

/** No tool can reach these names (access.ts). */
export const hiddenPaths = ({ name }: Plan, { from, to = from }: PlannedTransfer, index: number) => ({
  staged: join(dirname(to), `.plumbline-${idOf(name)}-${index}.incoming`),
  setAside: join(dirname(from), `.plumbline-${idOf(name)}-${index}.outgoing`),
});

/** Says what could not be cleaned up, if anything. */
export async function finish(shared: Shared, plan: Plan): Promise<string | undefined> {
  const notices: string[] = [];
  for (const [index, transfer] of plan.transfers.entries()) {
    const { setAside } = hiddenPaths(plan, transfer, index);
    await removeTree(setAside).catch((error) =>
      notices.push(
        `Some of the old files could not be removed (${errorCode(error)}), and are in ${setAside}.`,
      ),
    );
  }
  await commit(shared, plan);
  return notices.join(' ') || undefined;
}

/** Says what could not be put back because another program has written there, if anything. */
export async function rollBack(shared: Shared, plan: Plan, { isOwnPlan = false } = {}) {
  const stranded: string[] = [];
  const stillPlaced: PlannedTransfer[] = [];
  for (const [index, transfer] of [...plan.transfers.entries()].reverse()) {
    const { from, to, signature, copySignature, madeDirectory } = transfer;
    const { staged, setAside } = hiddenPaths(plan, transfer, index);
    await mergeTree(setAside, from);
    const isWhole = !(await lstatIfExists(setAside));
    if (!isWhole) stranded.push(setAside);
    const wasPublished = !(await lstatIfExists(staged));
    await removeTree(staged);
    if (!to) continue;

    const hasSource = Boolean(await lstatIfExists(from));
    if (copySignature && wasPublished) {
      const isUntouched = (await signatureOf(to, uncancelled())) === copySignature;
      const isSpare = (isWhole && hasSource) || transfer.kind === 'copy';
      if (isUntouched && isSpare) await rename(to, staged).then(() => removeTree(staged));
      else if (isUntouched) stillPlaced.push(transfer);
      else if (await lstatIfExists(to)) stranded.push(to);
    } else if (isRespelling(from, to) && hasSource) {
      // Both names may lead to one entry, which must not be merged into itself.
      if (await isRenamed(transfer)) await rename(to, setAside).then(() => rename(setAside, from));
    } else if (!copySignature && (await isRenamed(transfer))) {
      // After a kill, the tree may have gained a file that is denied only where it is now.
      if (isOwnPlan || (await signatureOf(to, uncancelled())) === signature) await mergeTree(to, from);
      if (await lstatIfExists(to)) stillPlaced.push(transfer);
    }
    await removeEmptyParents(to, madeDirectory);
  }
  if (stillPlaced.length > 0)
    await record(shared, plan, stillPlaced).then(() => shared.plans.drop(plan.name));
  else await abandon(shared, plan);
  const left = [...stranded, ...stillPlaced.map(({ to = '' }) => to)];
  return left.length > 0 ? `Nothing is lost: see ${listSome(left)}.` : undefined;
}

/** For the plan of a killed server: forward if every transfer was placed, else back. */
export async function recoverTransfers(shared: Shared, plan: Plan): Promise<string | undefined> {
  const placed = plan.isDone ? [] : await Promise.all(plan.transfers.map((it, at) => isPlaced(plan, it, at)));
  if (placed.includes(false)) return rollBack(shared, plan);
  await shared.plans.save({ ...plan, isDone: true });
  await record(shared, plan, plan.transfers);
  return finish(shared, plan);
}

async function isRenamed({ kind, to, inode }: PlannedTransfer): Promise<boolean> {
  return kind !== 'copy' && to !== undefined && (await lstatIfExists(to))?.ino === inode;
}

async function isPlaced(plan: Plan, transfer: PlannedTransfer, index: number): Promise<boolean> {
  const { kind, to, signature, copySignature } = transfer;
  if (to && !copySignature) return isRenamed(transfer);
  if (to && (await signatureOf(to, uncancelled())) !== copySignature) return false;
  return (
    kind === 'copy' ||
    (await signatureOf(hiddenPaths(plan, transfer, index).setAside, uncancelled())) === signature
  );
}

async function record({ history }: Shared, { name, author, isRecorded }: Plan, transfers: PlannedTransfer[]) {
  if (isRecorded && transfers.every(({ to }) => to)) await history?.record(name, author, { transfers });
}
