import { definePrompt, excerpt, type Prompt, UserError, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from './dependencies.ts';
import { parseUrl, shown } from './domain/network/urls.ts';
import { startAtFragment } from './domain/results/fragment.ts';
import { imageBlocks } from './domain/results/notes.ts';
import { promptText } from './domain/results/slices.ts';

const fetchPrompt: Prompt<Dependencies> = definePrompt(
  'fetch',
  {
    title: 'Fetch a page',
    description: 'Puts a web page into the conversation as Markdown. It does not consult robots.txt.',
    argsSchema: z.object({
      url: z.string().describe('An http or https URL.'),
      start_index: z
        .string()
        .regex(/^\s*\d{1,15}\s*$/, 'must be a whole number')
        .optional()
        .describe('Where to continue a page that was too long for one message.'),
    }),
  },
  async (args, { pages }, ctx) => {
    try {
      const url = parseUrl(args.url);
      const start = Number(args.start_index ?? 0);
      const page = await pages.open({ url, askedBy: 'user', view: 'article', reuse: start > 0 }, ctx);
      const textOf = (from: ReturnType<typeof startAtFragment>) =>
        promptText(from.page, from.start, ctx.budget);
      const blocks = page.kind === 'image' ? imageBlocks(page) : [await textOf(startAtFragment(page, start))];
      return { description: `Contents of ${excerpt(shown(url))}`, messages: blocks.map(userMessage) };
    } catch (error) {
      // Hosts show a message to the user, whereas most hide a protocol error.
      if (!(error instanceof UserError)) throw error;
      return { description: 'Failed to fetch the page', messages: [userMessage(error.message)] };
    }
  },
);

export const prompts = [fetchPrompt];
