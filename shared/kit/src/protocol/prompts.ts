// https://modelcontextprotocol.io/specification/2026-07-28/server/prompts

import { isInputRequiredResult, type PromptMessage, type Server } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import { parseArguments } from '../calls/arguments.ts';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { ClientInfo } from '../calls/runtime.ts';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import type { Prompt } from '../definitions/prompt.ts';
import { textOf } from '../results/budget.ts';
import { fitContentBlocks, userMessage } from '../results/content.ts';
import { isPage } from '../results/pager.ts';
import { pageOfNamed } from './lists.ts';

export function servePrompts<Dependencies>(server: Server, client: ClientInfo<Dependencies>): void {
  const { definition, settings, log } = client.service;
  const { prompts = [] } = definition;

  server.setRequestHandler('prompts/list', ({ params }) => {
    const { items, nextCursor } = pageOfNamed('prompts', prompts, params?.cursor, settings.pageSize);
    return { prompts: items.map(describePrompt), nextCursor };
  });

  server.setRequestHandler('prompts/get', ({ params: { name, arguments: given = {} } }, request) =>
    withProtocolErrors(log, request, async () => {
      const prompt = prompts.find((candidate) => candidate.name === name);
      if (!prompt) throw new UserError(`Prompt ${excerpt(name)} not found. prompts/list names them.`);
      // A form sends an optional field that was left blank as an empty string.
      const { argsSchema } = prompt;
      const filledIn = Object.entries(given).filter(([key, value]) => value || isRequired(argsSchema, key));
      const args = await parseArguments(name, argsSchema, Object.fromEntries(filledIn));
      return runCall(client, request, { name, args }, async (dependencies, ctx) => {
        const result = await prompt.handler(args, dependencies, ctx);
        if (isInputRequiredResult(result)) return result;
        const contents = result.messages.map(({ content }) => content);
        const blocks = fitContentBlocks(contents, isPage(result) ? undefined : ctx.budget, client.revision);
        const messages = result.messages.map((one, at) => ({ ...one, content: blocks[at] ?? one.content }));
        return { ...result, messages: ctx.host?.onePromptMessage ? textFirst(messages) : messages };
      });
    }),
  );
}

/** All the text in the first message. Media cannot join it, and follows. */
function textFirst(messages: PromptMessage[]): PromptMessage[] {
  const texts = messages.map(({ content }) => textOf(content));
  const joined = texts.filter(Boolean).join('\n\n');
  return joined ? [userMessage(joined), ...messages.filter((_, index) => !texts[index])] : messages;
}

const isRequired = ({ shape }: z.ZodObject, name: string): boolean =>
  Object.hasOwn(shape, name) && !shape[name].safeParse(undefined).success;

function describePrompt<Dependencies>({ name, title, description, icons, argsSchema }: Prompt<Dependencies>) {
  const args = Object.entries<z.ZodType>(argsSchema.shape).map(([name, { description }]) => ({
    name,
    description,
    required: isRequired(argsSchema, name),
  }));
  return { name, title, description, icons, arguments: args };
}
