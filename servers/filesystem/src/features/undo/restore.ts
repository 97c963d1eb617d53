import { readFile } from 'node:fs/promises';
import { Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import { spliced } from '../../domain/change/difference.ts';
import type { Rewrite } from '../../domain/change/in-place.ts';
import { hashOf } from '../../domain/hash.ts';
import { lstatIfExists, withFile } from '../../domain/open-file.ts';
import { fingerprintOf, stampOf } from './fingerprint.ts';
import type { ChangeRecord } from './record.ts';

/** The writes that put a change's old bytes back, and the files that have changed since, which get none. */
export async function planRestoring({
  record,
  storage,
  size,
}: {
  record: ChangeRecord;
  storage: string;
  size: number;
}) {
  const data = size > 0 ? await readFile(storage).catch(() => undefined) : Buffer.alloc(0);
  if (data?.length !== size)
    throw new UserError('The saved text of that change is damaged. Use edit_file instead.');
  const changed: string[] = [];
  const rewrites: Rewrite[] = [];
  for (const step of record.steps.filter((it) => it.kind === 'spliced')) {
    const { start, offset, length } = step;
    const path = step.path as SafePath;
    const stats = await lstatIfExists(path);
    if (!stats?.isFile() || stats.size < start) {
      changed.push(path);
      continue;
    }
    const before = await withFile(path, (file) => file.read(start, file.size));
    const now = step.after.startsWith('large:') ? await fingerprintOf(path, new Pace({})) : hashOf(before);
    if (now === step.after) {
      const after = spliced(before, offset - start, length, data.subarray(...(step.data ?? [])));
      rewrites.push({ path, inode: stats.ino, start, before, after });
    } else if (step.before !== now && step.before !== stampOf(stats)) changed.push(path);
  }
  return { rewrites, changed };
}
