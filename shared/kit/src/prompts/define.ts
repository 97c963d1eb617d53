import type { GetPromptResult, Icon, InputRequiredResult } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { CallContext } from '../calls/context.ts';
import type { Completers } from '../completion.ts';

export interface PromptConfig<Args extends z.ZodObject, Dependencies> {
  title: string;
  description: string;
  /** Clients send every prompt argument as a string. */
  argsSchema: Args;
  complete?: Completers<keyof Args['shape'] & string, Dependencies>;
  icons?: Icon[];
}

type Handler<Args, Dependencies> = (
  args: Args,
  dependencies: Dependencies,
  ctx: CallContext,
) => GetPromptResult | InputRequiredResult | Promise<GetPromptResult | InputRequiredResult>;

export interface Prompt<Dependencies> extends PromptConfig<z.ZodObject, Dependencies> {
  name: string;
  handler: Handler<Record<string, unknown>, Dependencies>;
}

export function definePrompt<Args extends z.ZodObject, Dependencies = unknown>(
  name: string,
  config: PromptConfig<Args, Dependencies>,
  handler: Handler<z.output<Args>, Dependencies>,
): Prompt<Dependencies> {
  // Safe to forget the argument type here: a handler only ever gets what its own schema parsed.
  return { ...config, name, handler } as unknown as Prompt<Dependencies>;
}
