import { access, constants, readFile } from 'node:fs/promises';
import { Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import { type NewContent, writeAllAtomically } from '../change/atomic-write.ts';
import { hashOf } from '../hash.ts';
import { lstatIfExists, withFile } from '../open-file.ts';
import { fingerprintOf, MAX_HASHED_BYTES, stampOf } from './fingerprint.ts';
import type { Slot } from './journal.ts';
import type { Step } from './record.ts';
import { unsplice } from './splice.ts';

export type SplicedStep = Step & { kind: 'spliced' };

export const isSpliced = (step: Step): step is SplicedStep => step.kind === 'spliced';

export async function savedBytesOf({ dataPath, size }: Slot): Promise<Buffer> {
  const data = await readFile(dataPath);
  if (data.length === size) return data;
  throw new UserError('The saved text of that change is damaged. Use edit_file instead.');
}

/**
 * Puts the old bytes back, and returns the files that have changed since. If there are any, an undo writes nothing,
 * and a rollback restores the others. Files that were never written, or are restored already, are left alone, so
 * this can be repeated after a failure or a kill.
 */
export async function restoreSplices(
  steps: SplicedStep[],
  data: Buffer,
  { isRollback = false } = {},
): Promise<string[]> {
  // Stopping half way would leave the files in a mixed state, so this is not cancelled.
  const pace = new Pace({});
  const changed: string[] = [];
  const contents: NewContent[] = [];
  for (const step of steps) {
    const path = step.path as SafePath;
    const stats = await lstatIfExists(path);
    if (!stats?.isFile()) {
      changed.push(path);
      continue;
    }
    const read = () => withFile(path, (file) => file.read(0, file.size));
    const small = stats.size <= MAX_HASHED_BYTES ? await read() : undefined;
    const now = small ? hashOf(small) : await fingerprintOf(path, pace);
    if (now === step.after) {
      const removed = data.subarray(...(step.data ?? []));
      contents.push({ path, stats, bytes: unsplice(small ?? (await read()), { ...step, removed }) });
    } else if (step.before !== now && step.before !== stampOf(stats)) changed.push(path);
  }
  if (!isRollback) {
    if (changed.length > 0) return changed;
    for (const { path } of contents) await access(path, constants.W_OK);
    await writeAllAtomically(contents, pace);
    return [];
  }
  for (const content of contents)
    await writeAllAtomically([content], pace).catch(() => changed.push(content.path));
  return changed;
}
