import { pathToFileURL } from 'node:url';
import { asPage, definePrompt, Pace, remainingBudget, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { readExcerpt } from '../../domain/text/excerpt.ts';
import { reading } from '../../tools/define.ts';
import { completePath } from './completion.ts';

const OVERVIEW_DEPTH = 3;
const OVERVIEW_CHARS = 20_000;

export const reviewFile = definePrompt(
  'review_file',
  {
    title: 'Review a file',
    description: 'Asks for a review of one text file or document, which is attached.',
    argsSchema: z.object({
      path: z.string().describe('The file.'),
      focus: z.string().max(2000).optional().describe('What to look at most, such as security.'),
    }),
    complete: { path: completePath },
  },
  ({ path, focus = 'correctness, then clarity' }, dependencies: Dependencies, ctx) =>
    reading(dependencies, [path], async () => {
      const { sandbox, converter } = dependencies;
      const file = sandbox.resolve(path);
      const request =
        `Review ${file}. It is attached below; if you do not see it, read it with read_text_file. ` +
        `Focus on ${focus}. Give each finding with its line and a fix, the most serious first.`;
      const text = await readExcerpt(
        converter,
        file,
        remainingBudget(ctx.budget, `${request}\n\n`),
        new Pace(ctx),
      );
      const resource = { uri: pathToFileURL(file).href, mimeType: 'text/plain', text };
      return asPage({ messages: [userMessage(request), userMessage({ type: 'resource', resource })] });
    }),
);

export const explainDirectory = definePrompt(
  'explain_directory',
  {
    title: 'Explain a directory',
    description: 'Asks what a directory is for and how it is organised, given its top levels.',
    argsSchema: z.object({ path: z.string().describe('The directory.') }),
    complete: { path: completePath },
  },
  ({ path }, dependencies: Dependencies, ctx) =>
    reading(dependencies, [path], async () => {
      const { sandbox, walkers } = dependencies;
      const directory = sandbox.resolve(path);
      const request =
        `Explain what ${directory} is for, how it is organised, and where to start reading. ` +
        `Up to ${OVERVIEW_DEPTH} levels of it follow, without what git ignores; "omitted" counts entries left out. ` +
        'Read its README and entry points before you answer.\n\n';
      const room = remainingBudget(ctx.budget, request);
      const input = { path: directory, depth: OVERVIEW_DEPTH, limit: Math.min(room.limit, OVERVIEW_CHARS) };
      return {
        messages: [
          userMessage(request + (await walkers.run<string>('queries', 'overview', input, sandbox, ctx))),
        ],
      };
    }),
);
