// The stored form of a change. Schemas are built on first use, since most starts never read a record.
import { join } from 'node:path';
import { isInside, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { differenceOf } from '../../domain/change/difference.ts';
import type { Effects } from '../../domain/change/history.ts';
import { authorSchema, type PlannedTransfer } from '../../domain/change/plans.ts';
import { signatureOf } from '../../domain/change/tree-scan.ts';
import { hashOf } from '../../domain/hash.ts';
import { fingerprintOf, fingerprintOfEmptyDirectory, fingerprintOfTree } from './fingerprint.ts';

export const FORMAT_VERSION = 3;

const stepSchema = z.lazy(() => {
  /** `after` is the fingerprint of `path` right after the change. */
  const step = { path: z.string(), after: z.string() };
  /** The outermost parent that had to be made, which undoing removes again if it is empty. */
  const made = { ...step, madeDirectory: z.string().optional() };
  return z.discriminatedUnion('kind', [
    // The new content has `length` bytes at `offset`, in place of the part `data` of the saved bytes.
    // Fingerprints cover the file from `start` on. One that still has `before` needs no undoing.
    z.object({
      kind: z.literal('spliced'),
      ...step,
      start: z.int().min(0).default(0),
      offset: z.int().min(0),
      length: z.int().min(0),
      before: z.string().optional(),
      data: z.tuple([z.int(), z.int()]).optional(),
    }),
    z.object({ kind: z.literal('created'), ...made }),
    z.object({ kind: z.literal('moved'), ...made, from: z.string() }),
    // Where several things were deleted, the data is a directory and `item` is the name in it.
    z.object({ kind: z.literal('deleted'), ...step, item: z.string().optional() }),
  ]);
});

export const recordSchema = z.lazy(() =>
  z.preprocess(
    upgrade,
    z.object({
      version: z.literal(FORMAT_VERSION),
      author: authorSchema,
      /** The process that made the change. */
      server: z.string().optional(),
      steps: z.array(stepSchema).min(1),
    }),
  ),
);

type Stored = Record<string, unknown>;

/** Formats 1 and 2 had the author at the top, and a step of its own for an append. In 1, a record was its single step. */
function upgrade(stored: Stored): Stored {
  if (stored.version !== 1 && stored.version !== 2) return stored;
  const steps = ((stored.steps ?? [stored]) as Stored[]).map((step) => {
    if (step.kind !== 'appended') return step;
    const hashOfAdded = /^appended:(.*)/.exec(String(step.after))?.[1];
    return { ...step, kind: 'spliced', ...(hashOfAdded && { start: step.offset, after: hashOfAdded }) };
  });
  return { version: FORMAT_VERSION, author: { tool: stored.tool, subject: stored.subject }, steps };
}

export type Step = z.infer<typeof stepSchema>;
export type ChangeRecord = z.infer<typeof recordSchema>;

export const pathsOf = ({ steps }: ChangeRecord): string[] =>
  steps.flatMap((step) => (step.kind === 'moved' ? [step.path, step.from] : [step.path]));

/** The steps of a change, and the bytes that it removes from files. `storage` is where it keeps those, or a tree. */
export async function describeEffects({ rewrites = [], created, transfers = [] }: Effects, storage: string) {
  const removed: Buffer[] = [];
  let size = 0;
  const steps = rewrites.map(({ path, start, before, after }): Step => {
    const { offset, length, removed: bytes } = differenceOf(before, after);
    removed.push(bytes);
    size += bytes.length;
    const hashes = { before: start === 0 ? hashOf(before) : undefined, after: hashOf(after) };
    return {
      kind: 'spliced',
      path,
      start,
      offset: start + offset,
      length,
      ...hashes,
      data: [size - bytes.length, size],
    };
  });
  if (created) {
    const { bytes, ...made } = created;
    steps.push({ kind: 'created', ...made, after: bytes ? hashOf(bytes) : fingerprintOfEmptyDirectory() });
  }
  for (const transfer of transfers) steps.push(await stepOf(transfer, storage));
  return { steps, removed: size > 0 ? removed : undefined };
}

async function stepOf(transfer: PlannedTransfer, storage: string): Promise<Step> {
  const { kind, from, to = from, madeDirectory, signature, copySignature = signature } = transfer;
  // The transfer has happened, so its record is made even if the call is cancelled.
  const pace = new Pace({});
  if (kind === 'delete')
    return { kind: 'deleted', path: from, after: 'absent', item: to.slice(storage.length + 1) || undefined };
  if (kind === 'move' && !isInside(join(storage, '..'), from))
    return { kind: 'moved', path: to, from, madeDirectory, after: await fingerprintOf(to, pace) };
  // Undoing this removes the tree, so what another program has added already must not count as part of it.
  const after = await fingerprintOfTree(to, pace);
  const isUntouched = (await signatureOf(to, pace)) === copySignature;
  return { kind: 'created', path: to, madeDirectory, after: isUntouched ? after : 'changed' };
}
