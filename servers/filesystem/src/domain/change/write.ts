// Writes the content of files, as one change: all of them or none.
import { constants } from 'node:fs';
import { access, mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { flush, listSome, messageOf, type SafePath, UserError } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import { lstatIfExists } from '../open-file.ts';
import type { Change } from './change.ts';
import { differenceOf } from './difference.ts';
import { createFile, missingParent, removeEmptyParents, temporaryBeside } from './disk.ts';
import type { Effects, UndoInfo } from './history.ts';
import { inspect, overwrite, type Rewrite, restore } from './in-place.ts';
import type { Plan } from './plans.ts';
import { abandon, commit, Transaction } from './transaction.ts';
import type { Shared } from './workspace.ts';

/** So that the disk can flush several at once. */
const PARALLEL_WRITES = 16;

export async function rewriteFiles(change: Change, rewrites: Rewrite[]): Promise<UndoInfo> {
  const { pace } = change;
  const paths = rewrites.map(({ path }) => path);
  change.approve(paths);
  for (const path of paths) await access(path, constants.W_OK);
  const removed = rewrites.reduce(
    (sum, { before, after }) => sum + differenceOf(before, after).removed.length,
    0,
  );
  const transaction = new Transaction(change, `Changing ${listSome(paths)}`, removed, { rewrites });
  const begun: Rewrite[] = [];
  return run(change, transaction, { rewrites }, begun, async () => {
    const errors: unknown[] = [];
    // After a failure no write starts, and none is under way when the others are taken back.
    await pLimit(PARALLEL_WRITES).map(rewrites, async (rewrite, index) => {
      if (errors.length > 0) return;
      try {
        pace.signal.throwIfAborted();
        await overwrite(rewrite, () => begun.push(rewrite));
        if (pace.isDue && index < rewrites.length - 1) await pace.rest(index);
      } catch (error) {
        errors.push(error);
      }
    });
    if (errors.length > 0) throw errors[0];
  });
}

/** Makes a file, or without `bytes` a directory, with any missing parents. */
export async function create(change: Change, path: SafePath, bytes?: Buffer): Promise<UndoInfo> {
  change.approve([path]);
  const created = { path, madeDirectory: await missingParent(path) };
  const transaction = new Transaction(change, `Creating ${path}`, 0, { created });
  return run(change, transaction, { created: { ...created, bytes } }, [], async () => {
    if (bytes) return createFile(path, bytes);
    await mkdir(path, { recursive: true });
    await flush(dirname(created.madeDirectory ?? path));
  });
}

/** `begun` gathers the files that `write` has touched. */
function run(
  change: Change,
  transaction: Transaction,
  effects: Effects,
  begun: Rewrite[],
  write: () => Promise<void>,
) {
  const { plan } = transaction;
  return change.plans.whileRunning(plan.name, async () => {
    try {
      await transaction.savePlan();
      await transaction.record(effects);
      change.pace.signal.throwIfAborted();
      await write();
    } catch (error) {
      const stranded = await rollBackWrites(change, { ...plan, rewrites: begun });
      if (!stranded) throw error;
      throw new UserError(`The change failed: ${messageOf(error)}. ${stranded}`);
    }
    await commit(change, plan);
    return transaction.undoInfo;
  });
}

/** Says what could not be put back, if anything. */
async function rollBackWrites(shared: Shared, plan: Plan): Promise<string | undefined> {
  const { created, rewrites } = plan;
  if (created) {
    await rm(temporaryBeside(created.path), { force: true }).catch(() => {});
    await removeEmptyParents(created.path, created.madeDirectory);
  }
  const [changed, failed]: [string[], string[]] = [[], []];
  for (const rewrite of rewrites) {
    await restore(rewrite).then(
      (isRestored) => isRestored || changed.push(rewrite.path),
      () => failed.push(rewrite.path),
    );
  }
  if (failed.length > 0)
    return `${listSome(failed)} cannot be restored yet. That is tried again with each call there.`;
  if (changed.length === 0) return void (await abandon(shared, plan));
  return `It was taken back, except in ${listSome(changed)}, which another program changed meanwhile. The old text is in ${await shared.plans.setAside(plan.name)}.`;
}

/** For the plan of a killed server: the change stands if all of it was written, and is otherwise taken back. */
export async function recoverWrites(shared: Shared, plan: Plan): Promise<string | undefined> {
  let isWhole = !plan.isRewrite && (!plan.created || (await lstatIfExists(plan.created.path)) !== undefined);
  for (const rewrite of plan.rewrites) isWhole &&= (await inspect(rewrite)).state === 'new';
  if (isWhole) return void (await commit(shared, plan));
  for (const rewrite of (plan.isRewrite && (await shared.history?.rewritesUndoing(plan.name))) || [])
    await overwrite(rewrite);
  return rollBackWrites(shared, plan);
}
