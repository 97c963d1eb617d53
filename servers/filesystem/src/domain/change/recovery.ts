// The two ends of a relocation (see relocate.ts): finishing it and rolling it back. Both work from the plan and from what
// is on disk alone, and can be repeated, so they also complete a plan whose server was killed.
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCode, Pace } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import { fingerprintOf, fingerprintOfTree } from '../undo/fingerprint.ts';
import type { Journal, Slot, UndoInfo } from '../undo/journal.ts';
import type { Plan, PlannedTransfer, Step } from '../undo/record.ts';
import { isSpliced, restoreSplices, savedBytesOf } from '../undo/restore.ts';
import { removeEmptyParents, temporaryBeside } from './atomic-write.ts';
import { isRespelling } from './locks.ts';
import { tryToLock } from './process-lock.ts';
import { mergeTree, removeTree } from './tree-files.ts';
import { signatureOf } from './tree-scan.ts';
import type { Workspace } from './workspace.ts';

/** Cleaning up goes on when the call is cancelled. */
const uncancelled = (): Pace => new Pace({});

/** No tool can reach these names (access.ts). */
export const hiddenPaths = ({ id }: Slot, { from, to = from }: PlannedTransfer, index: number) => ({
  staged: join(dirname(to), `.plumbline-${id}-${index}.incoming`),
  setAside: join(dirname(from), `.plumbline-${id}-${index}.outgoing`),
});

/** Held while a server works on a plan, so a plan whose lock is free was interrupted. */
export const lockPlan = ({ id }: Slot) => tryToLock(`plumbline-mcp-plan-${id}`);

export async function finish(journal: Journal, slot: Slot, plan: Plan): Promise<UndoInfo> {
  const undoInfo = plan.isUndo ? {} : await record(journal, slot, plan, plan.transfers);
  const notices = [undoInfo.notice];
  for (const [index, transfer] of plan.transfers.entries()) {
    const { setAside } = hiddenPaths(slot, transfer, index);
    await removeTree(setAside).catch((error) =>
      notices.push(
        `Some of the old files could not be removed (${errorCode(error)}), and are in ${setAside}.`,
      ),
    );
  }
  if (plan.isUndo) await journal.drop(slot);
  await journal.dropPlan(slot);
  const notice = notices.filter(Boolean).join(' ');
  return notice ? { ...undoInfo, notice } : undoInfo;
}

/** Returns the paths of what could not be put back, because another program has written there. */
export async function rollBack(journal: Journal, slot: Slot, plan: Plan, { isOwnPlan = false } = {}) {
  const stranded: string[] = [];
  const stillPlaced: PlannedTransfer[] = [];
  for (const [index, transfer] of [...plan.transfers.entries()].reverse()) {
    const { from, to, signature, copySignature, madeDirectory } = transfer;
    const { staged, setAside } = hiddenPaths(slot, transfer, index);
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
  if (!plan.isUndo)
    await (stillPlaced.length > 0 ? record(journal, slot, plan, stillPlaced) : journal.drop(slot));
  await journal.dropPlan(slot);
  return [...stranded, ...stillPlaced.map(({ to = '' }) => to)];
}

/** Completes the plans of servers that were killed: forward if every transfer was placed, else back. */
export async function recover({ journal, locks, volumes }: Pick<Workspace, 'journal' | 'locks' | 'volumes'>) {
  for (const slot of await journal.slotsWithPlans()) {
    const unlock = await lockPlan(slot);
    if (!unlock) continue;
    try {
      const plan = await journal.readPlan(slot);
      if (!plan) continue;
      if (plan.isRewrite) {
        await rollBackRewrite({ journal, locks, volumes }, slot);
        continue;
      }
      const paths = plan.transfers.flatMap(({ from, to }) => (to ? [from, to] : [from]));
      for (const path of paths) await volumes.probe(path);
      await locks.hold(paths, uncancelled().signal, async () => {
        const placed = plan.isDone
          ? []
          : await Promise.all(plan.transfers.map((it, at) => isPlaced(slot, it, at)));
        if (placed.includes(false)) return rollBack(journal, slot, plan);
        await journal.savePlan(slot, { ...plan, isDone: true });
        return finish(journal, slot, plan);
      });
    } catch (error) {
      // The plan stays, and is tried again before the next change.
      if (errorCode(error) === undefined) throw error;
    } finally {
      unlock();
    }
  }
}

async function rollBackRewrite(
  { journal, locks, volumes }: Pick<Workspace, 'journal' | 'locks' | 'volumes'>,
  slot: Slot,
) {
  const steps = (await journal.readRecord(slot))?.steps.filter(isSpliced) ?? [];
  const paths = steps.map(({ path }) => path);
  for (const path of paths) await volumes.probe(path);
  await locks.hold(paths, uncancelled().signal, async () => {
    for (const path of paths) await removeTree(temporaryBeside(path));
    // Saved bytes that are missing or damaged cannot restore anything, now or later.
    const data = await savedBytesOf(slot).catch(() => undefined);
    const stranded = data ? await restoreSplices(steps, data, { isRollback: true }) : [];
    if (stranded.length === 0) await journal.drop(slot);
    await journal.dropPlan(slot);
  });
}

async function isRenamed({ kind, to, inode }: PlannedTransfer): Promise<boolean> {
  return kind !== 'copy' && to !== undefined && (await lstatIfExists(to))?.ino === inode;
}

async function isPlaced(slot: Slot, transfer: PlannedTransfer, index: number): Promise<boolean> {
  const { kind, to, signature, copySignature } = transfer;
  if (to && !copySignature) return isRenamed(transfer);
  if (to && (await signatureOf(to, uncancelled())) !== copySignature) return false;
  return (
    kind === 'copy' ||
    (await signatureOf(hiddenPaths(slot, transfer, index).setAside, uncancelled())) === signature
  );
}

async function record(journal: Journal, slot: Slot, { tool, subject }: Plan, transfers: PlannedTransfer[]) {
  if (transfers.some(({ to }) => !to)) return journal.notUndoable();
  return journal.of(subject).add(slot, tool, async () => {
    const steps: Step[] = [];
    for (const { kind, from, to = from, madeDirectory, copySignature } of transfers) {
      if (kind === 'delete')
        steps.push({ kind: 'deleted', path: from, after: 'absent', item: itemIn(slot, to) });
      else if (kind === 'move') {
        steps.push({
          kind: 'moved',
          path: to,
          from,
          madeDirectory,
          after: await fingerprintOf(to, uncancelled()),
        });
      } else {
        // Undoing a copy removes it, so what another program has added already must not count as part of it.
        const after = await fingerprintOfTree(to, uncancelled());
        const isUntouched = (await signatureOf(to, uncancelled())) === copySignature;
        steps.push({ kind: 'created', path: to, madeDirectory, after: isUntouched ? after : 'changed' });
      }
    }
    return steps;
  });
}

const itemIn = ({ dataPath }: Slot, path: string): string | undefined =>
  path.slice(dataPath.length + 1) || undefined;
