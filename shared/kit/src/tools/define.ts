import type {
  ContentBlock,
  Icon,
  InputRequiredResult,
  Tool as ListedTool,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { CallContext } from '../calls/context.ts';

/** A tool that writes must say whether it destroys, and whether repeating it is harmless. */
export type Annotations = { openWorldHint: boolean } & (
  | { readOnlyHint: true; destructiveHint?: false; idempotentHint?: boolean }
  | { readOnlyHint: false; destructiveHint: boolean; idempotentHint: boolean }
);

// The usual annotations. Spread one to change a hint: `{ ...ADDS, idempotentHint: true }`.
export const READS = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
} as const;
export const ADDS = { ...READS, readOnlyHint: false, idempotentHint: false } as const;
export const DESTROYS = { ...ADDS, destructiveHint: true } as const;

export interface ToolConfig<Input extends z.ZodObject, Output extends z.ZodObject | undefined> {
  title: string;
  /** Up to 1,024 characters, essentials first. */
  description: string;
  inputSchema: Input;
  outputSchema?: Output;
  annotations: Annotations;
  /** Replaces the default deadline of a call. */
  deadlineMs?: number;
  icons?: Icon[];
  /** Laid over the tool's entry in `tools/list` as it is: `_meta`, `execution`, or a schema written by hand. */
  listing?: Partial<ListedTool>;
}

interface ResultExtras {
  isError?: boolean;
  _meta?: Record<string, unknown>;
}

/** With an output schema, `content` defaults to the structured content as JSON. */
export type ToolResult<Output extends z.ZodObject | undefined> = ResultExtras &
  (Output extends z.ZodObject
    ? { structuredContent: z.input<Output>; content?: ContentBlock[] }
    : { structuredContent?: undefined; content: ContentBlock[] });

type Handler<Args, Dependencies, Result> = (
  args: Args,
  dependencies: Dependencies,
  ctx: CallContext,
) => Result | InputRequiredResult | Promise<Result | InputRequiredResult>;

export type AnyToolResult = ToolResult<z.ZodObject | undefined>;

export interface Tool<Dependencies> extends ToolConfig<z.ZodObject, z.ZodObject | undefined> {
  name: string;
  handler: Handler<Record<string, unknown>, Dependencies, AnyToolResult>;
}

/** A tool is a value: built once at import, and handed its dependencies on each call. */
export function defineTool<
  Input extends z.ZodObject,
  Output extends z.ZodObject | undefined = undefined,
  Dependencies = unknown,
>(
  name: string,
  config: ToolConfig<Input, Output>,
  handler: Handler<z.output<Input>, Dependencies, ToolResult<NoInfer<Output>>>,
): Tool<Dependencies> {
  // Safe to forget the argument type here: a handler only ever gets what its own schema parsed.
  return { ...config, name, handler } as unknown as Tool<Dependencies>;
}
