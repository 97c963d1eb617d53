import {
  isInputRequiredResult,
  type Prompt as ListedPrompt,
  type Server,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { Connection } from '../connection.ts';
import { excerpt, UserError } from '../errors.ts';
import { deliverable } from '../results/content.ts';
import { pageOfNamed } from '../results/lists.ts';
import { parseArguments } from '../tools/arguments.ts';
import type { Prompt } from './define.ts';

export function servePrompts<Dependencies>(
  server: Server,
  connection: Connection<Dependencies>,
  prompts: readonly Prompt<Dependencies>[],
): void {
  const { settings, budget, log } = connection.service;

  server.setRequestHandler('prompts/list', ({ params }) => {
    const { items, nextCursor } = pageOfNamed('prompts', prompts, params?.cursor, settings.pageSize);
    return { prompts: items.map(describe), nextCursor };
  });

  server.setRequestHandler('prompts/get', ({ params: { name, arguments: given = {} } }, request) =>
    withProtocolErrors(log, request, async () => {
      const prompt = prompts.find((candidate) => candidate.name === name);
      if (!prompt)
        throw new UserError(`Prompt ${excerpt(name)} not found. prompts/list shows what there is.`);
      // A form sends an optional field that was left blank as an empty string.
      const filledIn = Object.entries(given).filter(([key, value]) => value || isRequired(prompt, key));
      const args = parseArguments(name, prompt.argsSchema, Object.fromEntries(filledIn));
      const result = await runCall(connection, request, { name, args }, (dependencies, ctx) =>
        prompt.handler(args, dependencies, ctx),
      );
      if (isInputRequiredResult(result)) return result;
      const blocks = result.messages.map(({ content }) => content);
      const bounded = deliverable(blocks, budget, connection.revision);
      const messages = result.messages.map((message, index) => ({
        ...message,
        content: bounded[index] ?? message.content,
      }));
      return { ...result, messages };
    }),
  );
}

function isRequired<Dependencies>(prompt: Prompt<Dependencies>, argument: string): boolean {
  const { shape } = prompt.argsSchema;
  return Object.hasOwn(shape, argument) && !shape[argument].safeParse(undefined).success;
}

function describe<Dependencies>(prompt: Prompt<Dependencies>): ListedPrompt {
  const { name, title, description, icons } = prompt;
  const args = Object.entries<z.ZodType>(prompt.argsSchema.shape).map(([argument, schema]) => ({
    name: argument,
    description: schema.description,
    required: isRequired(prompt, argument),
  }));
  return { name, title, description, icons, arguments: args };
}
