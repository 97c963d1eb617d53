import { join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import type { Change } from '../../domain/change/change.ts';
import { missingParent, removeEmptyParents } from '../../domain/change/disk.ts';
import type { UndoInfo } from '../../domain/change/history.ts';
import { isRespelling } from '../../domain/change/locks.ts';
import { relocate } from '../../domain/change/relocate.ts';
import { checkTransfers, type Transfer } from '../../domain/change/transfer-checks.ts';
import { rewriteFiles } from '../../domain/change/write.ts';
import { lstatIfExists } from '../../domain/open-file.ts';
import { fingerprintOf, fingerprintOfTree } from './fingerprint.ts';
import type { PastChange } from './journal.ts';
import { pathsOf } from './record.ts';
import { planRestoring } from './restore.ts';

/** A file is no longer as the change left it. */
export class ChangedSinceError extends UserError {}

/** An undo is a change like any other, and so can be undone. `past` comes from `changesFor`, which has checked its paths. */
export async function revert(caller: Change, past: PastChange): Promise<UndoInfo> {
  const { name, record } = past;
  const change = { ...caller, author: { ...caller.author, undoes: name, goesBack: !record.author.goesBack } };
  const paths = pathsOf(record);
  change.claim(paths);
  // A link may have taken the place of a directory above.
  const diverted = paths.find(
    (path) =>
      change.sandbox.resolveEntry(path) !== path && !isRespelling(change.sandbox.resolveEntry(path), path),
  );
  if (diverted) throw await changedSince(diverted);
  if (record.steps[0]?.kind !== 'spliced') return reverseTransfers(change, past);
  const { rewrites, changed } = await planRestoring(past);
  if (changed[0]) throw await changedSince(changed[0]);
  if (rewrites.length > 0) return rewriteFiles(change, rewrites);
  await change.history?.forget(name);
  return { notice: 'The files were as before that change already.' };
}

async function changedSince(path: string): Promise<ChangedSinceError> {
  if (await lstatIfExists(path)) {
    return new ChangedSinceError(
      `${path} has changed since, and undoing would lose that, so nothing was undone. ` +
        'Undo any later changes to it first. If another program changed it, use edit_file.',
    );
  }
  const folder = await missingParent(path);
  return new ChangedSinceError(
    `${path} no longer exists: ${folder ? `its folder ${folder}` : 'it'} has since been removed or moved, so nothing was undone. ` +
      'Put that back first, by undoing its removal if that was done here.',
  );
}

async function reverseTransfers(change: Change, { record, storage }: PastChange): Promise<UndoInfo> {
  const steps = record.steps.toReversed();
  const transfers = steps.map((step): Transfer => {
    if (step.kind === 'moved') return { kind: 'move', from: step.path, to: step.from };
    if (step.kind !== 'deleted') return { kind: 'delete', from: step.path };
    return { kind: 'move', from: join(storage, step.item ?? ''), to: step.path };
  });
  for (const { from, to } of transfers) {
    if (to && !isRespelling(from, to) && (await lstatIfExists(to))) throw await changedSince(to);
    if (await lstatIfExists(from)) continue;
    throw from.startsWith(storage)
      ? new ChangedSinceError(`The saved copy of ${to} is gone.`)
      : await changedSince(from);
  }
  // The scan comes first: whatever is written after it stops the relocation, and whatever came before, the fingerprint.
  const checked = await checkTransfers(change, transfers);
  for (const { kind, path, after } of steps) {
    const now = await (kind === 'created' ? fingerprintOfTree : fingerprintOf)(path, change.pace);
    if (now !== after) throw await changedSince(path);
  }
  const undoInfo = await relocate(change, checked);
  for (const step of steps) {
    const made = 'madeDirectory' in step ? step.madeDirectory : undefined;
    if (made && change.sandbox.allows(made, 'write')) await removeEmptyParents(step.path, made);
  }
  return undoInfo;
}

export function describeChange({ record }: PastChange): string {
  const steps = record.steps.map((step) => {
    const subject = step.kind === 'moved' ? `${step.from} -> ${step.path}` : step.path;
    return `${step.kind === 'spliced' ? 'changed' : step.kind} ${subject}`;
  });
  return `${record.author.tool} ${steps[0]}${steps.length > 1 ? ` and ${steps.length - 1} more` : ''}`;
}
