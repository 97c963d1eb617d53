import type { SamplingMessage, Tool, ToolResultContent, ToolUseContent } from '@modelcontextprotocol/server';
import { ADDS, defineTool, textBlock, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { textOf } from '../protocol/questions.ts';
import { say } from './shared.ts';

const MAX_TURNS = 5;

const ADD: Tool = {
  name: 'add',
  description: 'Adds two numbers.',
  inputSchema: {
    type: 'object',
    properties: { a: { type: 'number' }, b: { type: 'number' } },
    required: ['a', 'b'],
  },
};

export const triggerSamplingWithTools = defineTool(
  'trigger-sampling-with-tools',
  {
    title: "Let the client's model use a tool",
    description: `Offers the client's model a tool named add, runs each use of it, and sends the results back, for up to ${MAX_TURNS} turns. Needs the sampling.tools capability.`,
    inputSchema: z.object({
      prompt: z.string().default('What is 19 + 23?').describe("What to ask the client's model."),
    }),
    annotations: { ...ADDS, openWorldHint: true },
  },
  async ({ prompt }, _dependencies, ctx) => {
    const messages: SamplingMessage[] = [{ role: 'user', content: textBlock(prompt) }];
    let useCount = 0;
    for (let turn = 1; turn <= MAX_TURNS; turn++) {
      const toolChoice = { mode: turn < MAX_TURNS ? 'auto' : 'none' } as const;
      const answer = await ctx.sample({ messages: [...messages], tools: [ADD], toolChoice, maxTokens: 200 });
      const uses = [answer.content].flat().filter((block) => block.type === 'tool_use');
      if (uses.length === 0) return say(`Tool uses: ${useCount}. The model answered: ${textOf(answer)}`);
      useCount += uses.length;
      messages.push({ role: 'assistant', content: answer.content }, { role: 'user', content: uses.map(run) });
    }
    throw new UserError(
      'The model used a tool although toolChoice was "none". The client must prevent that.',
    );
  },
);

function run({ id, name, input: { a, b } }: ToolUseContent): ToolResultContent {
  const isValid = name === ADD.name && typeof a === 'number' && typeof b === 'number';
  const text = isValid ? String(a + b) : 'The only tool is add, which takes the numbers a and b.';
  return { type: 'tool_result', toolUseId: id, content: [textBlock(text)], isError: !isValid };
}
