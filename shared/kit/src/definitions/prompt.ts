// https://modelcontextprotocol.io/specification/2026-07-28/server/prompts
import type { GetPromptResult, Icon, InputRequiredResult } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { Completers, Handler } from './context.ts';

export interface PromptConfig<Args extends z.ZodObject, Dependencies> {
  title: string;
  description: string;
  /** Clients send every prompt argument as a string. */
  argsSchema: Args;
  complete?: Completers<NoInfer<keyof Args['shape']> & string, Dependencies>;
  icons?: Icon[];
}

type PromptResult = GetPromptResult | InputRequiredResult;

/** A prompt, as `definePrompt` returns it. */
export interface Prompt<Dependencies> extends PromptConfig<z.ZodObject, Dependencies> {
  name: string;
  handler: Handler<Record<string, unknown>, Dependencies, PromptResult>;
}

/**
 * Defines a prompt: messages that the user picks from a menu.
 * @example
 * export const review = definePrompt(
 *   'review',
 *   { title: 'Review', description: 'Reviews a topic.', argsSchema: z.object({ topic: z.string() }) },
 *   ({ topic }) => ({ messages: [userMessage(`Review my notes on ${topic}.`)] }),
 * );
 */
export function definePrompt<Args extends z.ZodObject, Dependencies = unknown>(
  name: string,
  config: PromptConfig<Args, Dependencies>,
  handler: Handler<z.output<Args>, Dependencies, PromptResult>,
): Prompt<Dependencies> {
  // The argument type can be erased, because a handler only gets what its own schema parsed.
  return { ...config, name, handler } as unknown as Prompt<Dependencies>;
}
