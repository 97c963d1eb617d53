// Rewrites many files as one change. The old bytes and a plan are saved first, and then each file is replaced
// atomically. An error puts the written ones back, and after a kill the next server does (recovery.ts).
import { type Pace, UserError } from '@plumbline-mcp/kit';
import type { Rewrite } from '../replace/plan.ts';
import type { UndoInfo } from '../undo/journal.ts';
import type { Plan } from '../undo/record.ts';
import { restoreSplices, type SplicedStep } from '../undo/restore.ts';
import { someOf } from '../walk/skipped.ts';
import { writeAllAtomically } from './atomic-write.ts';
import { lockPlan } from './recovery.ts';
import type { Workspace } from './workspace.ts';

/** The caller holds the locks. */
export async function rewriteAll(
  { journal }: Workspace,
  tool: string,
  rewrites: Rewrite[],
  irreversible: boolean | undefined,
  pace: Pace,
): Promise<UndoInfo> {
  let size = 0;
  const steps = rewrites.map(({ path, hashes, difference: { offset, length, removed } }): SplicedStep => {
    size += removed.length;
    return { kind: 'spliced', path, offset, length, ...hashes, data: [size - removed.length, size] };
  });
  journal.requireUndoable(`Changing ${rewrites.length} files`, size, irreversible);
  const data = Buffer.concat(rewrites.map(({ difference }) => difference.removed));
  const slot = journal.newSlot(size);
  const plan: Plan = {
    version: 2,
    tool,
    subject: journal.subject,
    isUndo: false,
    isDone: false,
    isRewrite: true,
    transfers: [],
  };

  const unlock = await lockPlan(slot);
  try {
    const undoInfo = journal.canKeep(size)
      ? await journal.add(slot, tool, () => steps, data)
      : journal.notUndoable();
    if (undoInfo.changeId) await journal.savePlan(slot, plan);
    try {
      await writeAllAtomically(rewrites, pace);
    } catch (error) {
      const stranded = await restoreSplices(steps, data, { isRollback: true });
      if (stranded.length === 0) await journal.drop(slot);
      await journal.dropPlan(slot);
      if (stranded.length === 0) throw error;
      throw new UserError(
        `The change failed and was rolled back, except in ${someOf(stranded, 'file')} that another program changed meanwhile or that cannot be written. Check those, then try again.`,
        { cause: error },
      );
    }
    if (undoInfo.changeId) await journal.dropPlan(slot);
    return undoInfo;
  } finally {
    unlock?.();
  }
}
