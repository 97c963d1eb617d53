// https://modelcontextprotocol.io/specification/2026-07-28/server/tools
import type {
  ContentBlock,
  Icon,
  InputRequiredResult,
  Tool as ListedTool,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { Handler } from './context.ts';

/** A tool that writes must say whether it destroys, and whether repeating it is harmless. */
export type Annotations = { openWorldHint: boolean } & (
  | { readOnlyHint: true; destructiveHint?: false; idempotentHint?: boolean }
  | { readOnlyHint: false; destructiveHint: boolean; idempotentHint: boolean }
);

/** The annotations of a tool that changes nothing. Spread it to change a hint: `{ ...READS, openWorldHint: true }`. */
export const READS = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
} as const;
/** The annotations of a tool that adds something and removes nothing. */
export const ADDS = { ...READS, readOnlyHint: false, idempotentHint: false } as const;
/** The annotations of a tool that may overwrite or delete. */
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
  /** Sends the result as it is, whatever the budget, the host and the revision. For testing clients. */
  isUnfitted?: boolean;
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

export type AnyToolResult = ToolResult<z.ZodObject | undefined>;

/** A tool, as `defineTool` returns it. */
export interface Tool<Dependencies> extends ToolConfig<z.ZodObject, z.ZodObject | undefined> {
  name: string;
  handler: Handler<Record<string, unknown>, Dependencies, AnyToolResult | InputRequiredResult>;
}

/**
 * Defines a tool: a value that is built once at import, and is handed its dependencies on each call.
 * @example
 * export const addNote = defineTool(
 *   'add_note',
 *   { title: 'Add a note', description: 'Adds a note.', inputSchema: z.object({ text: z.string() }), annotations: ADDS },
 *   ({ text }, { notebook }: Dependencies) => ({ content: [textBlock(`Added note ${notebook.add(text)}.`)] }),
 * );
 */
export function defineTool<
  Input extends z.ZodObject,
  Output extends z.ZodObject | undefined = undefined,
  Dependencies = unknown,
>(
  name: string,
  config: ToolConfig<Input, Output>,
  handler: Handler<z.output<Input>, Dependencies, ToolResult<NoInfer<Output>> | InputRequiredResult>,
): Tool<Dependencies> {
  // The argument type can be erased, because a handler only gets what its own schema parsed.
  return { ...config, name, handler } as unknown as Tool<Dependencies>;
}
