// The stored formats. Schemas are built on first use, since most starts never read a record.
import * as z from 'zod';

export const FORMAT_VERSION = 2;

const stepSchema = z.lazy(() => {
  /** `after` is the fingerprint of `path` right after the change. */
  const step = { path: z.string(), after: z.string() };
  const range = { ...step, offset: z.int().min(0), length: z.int().min(0) };
  /** The outermost parent that had to be made, which undoing removes again if it is empty. */
  const made = { ...step, madeDirectory: z.string().optional() };
  return z.discriminatedUnion('kind', [
    // This one is recorded before the write. A file that has the stamp or hash `before` needs no undoing.
    // Where several files were changed, `data` is this one's part of the saved bytes.
    z.object({
      kind: z.literal('spliced'),
      ...range,
      before: z.string().optional(),
      data: z.tuple([z.int(), z.int()]).optional(),
    }),
    z.object({ kind: z.literal('appended'), ...range }),
    z.object({ kind: z.literal('created'), ...made }),
    z.object({ kind: z.literal('moved'), ...made, from: z.string() }),
    // Where several things were deleted, the data is a directory and `item` is the name in it.
    z.object({ kind: z.literal('deleted'), ...step, item: z.string().optional() }),
  ]);
});

const author = () => ({ tool: z.string(), subject: z.string().optional() });

/** In format 1, a record was its own single step. */
export const recordSchema = z.lazy(() =>
  z.preprocess(
    (stored: { version?: unknown }) =>
      stored.version === 1 ? { ...stored, version: 2, steps: [stored] } : stored,
    z.object({ version: z.literal(FORMAT_VERSION), ...author(), steps: z.array(stepSchema).min(1) }),
  ),
);

/** A relocation or a rewrite of many files that is under way. */
export const planSchema = z.lazy(() =>
  z.object({
    version: z.literal(FORMAT_VERSION),
    ...author(),
    isUndo: z.boolean(),
    /** Every transfer is placed, and only cleaning up is left. */
    isDone: z.boolean(),
    /** It has no transfers, and the change's record says which files to restore. */
    isRewrite: z.boolean().optional(),
    transfers: z.array(
      z.object({
        kind: z.enum(['move', 'copy', 'delete']),
        from: z.string(),
        to: z.string().optional(),
        madeDirectory: z.string().optional(),
        /** Of the source, when it was scanned. */
        inode: z.number(),
        signature: z.string(),
        /** Set once a whole copy is ready to be renamed into place. */
        copySignature: z.string().optional(),
      }),
    ),
  }),
);

export type Step = z.infer<typeof stepSchema>;
export type ChangeRecord = z.infer<typeof recordSchema>;
export type Plan = z.infer<typeof planSchema>;
export type PlannedTransfer = Plan['transfers'][number];

export const pathsOf = ({ steps }: ChangeRecord): string[] =>
  steps.flatMap((step) => (step.kind === 'moved' ? [step.path, step.from] : [step.path]));
