import { excerpt, remainingBudget, type Tool, type ToolResult, textBlock } from '@plumbline-mcp/kit';
import type * as z from 'zod';
import { sentences } from '../../domain/wording.ts';
import { notice } from '../../tools/shared.ts';
import type { MirroredStore } from './mirrored-store.ts';

const MAX_NOTICE_CHARS = 1000;

/** The same tool, with what has gone wrong with the user's file added to both forms of its result. */
export const withFileNotice = (tool: Tool<never>): Tool<{ file?: MirroredStore }> => ({
  ...tool,
  outputSchema: tool.outputSchema?.extend({ notice }),
  async handler(args, dependencies, ctx) {
    const { file } = dependencies;
    // The call itself may find the fault, so a little room is kept for one.
    const room = file ? Math.min(MAX_NOTICE_CHARS, Math.floor(ctx.budget.limit / (file.notice ? 3 : 20))) : 0;
    const given = { ...ctx, budget: remainingBudget(ctx.budget, room) };
    const result = (await tool.handler(args, dependencies as never, given)) as ToolResult<z.ZodObject>;
    const whole = tool.name === 'read_graph' ? file?.notice : file?.warning;
    if (!whole) return result;
    const { content, structuredContent: value } = result;
    const text = excerpt(whole, Math.floor(room * 0.8));
    return {
      ...result,
      content: content && [...content, textBlock(text)],
      structuredContent: value && { ...value, notice: sentences(text, value.notice as string | undefined) },
    };
  },
});
