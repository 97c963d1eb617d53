import * as z from 'zod';

export const FORMAT_VERSION = 1;

const range = { offset: z.int().min(0), length: z.int().min(0) };

/** The outermost parent that had to be made, which undoing removes again if it is empty. */
const made = { madeDirectory: z.string().optional() };

/** Built on first use, since most starts never read a record. */
export const recordSchema = z.lazy(() =>
  z.intersection(
    z.object({
      version: z.literal(FORMAT_VERSION),
      tool: z.string(),
      path: z.string(),
      subject: z.string().optional(),
      /** The fingerprint of `path` right after the change. */
      after: z.string(),
    }),
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('spliced'), ...range }),
      z.object({ kind: z.literal('appended'), ...range }),
      z.object({ kind: z.literal('created'), ...made }),
      z.object({ kind: z.literal('moved'), from: z.string(), ...made }),
      z.object({ kind: z.literal('deleted') }),
    ]),
  ),
);

export type ChangeRecord = z.infer<typeof recordSchema>;

type Without<Value, Key extends string> = Value extends unknown ? Omit<Value, Key> : never;

/** A change as its tool describes it. */
export type Change = Without<ChangeRecord, 'version' | 'subject' | 'after'>;

export const pathsOf = (record: ChangeRecord): string[] =>
  record.kind === 'moved' ? [record.path, record.from] : [record.path];
