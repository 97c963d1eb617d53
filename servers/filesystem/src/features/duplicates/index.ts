import { asPage, defineFeature, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { readingTool } from '../../tools/define.ts';
import { SEARCH_FILES, type searchFiles } from '../../tools/search-files.ts';
import { glob, TREE_DEADLINE_MS } from '../../tools/shared.ts';

const searchFilesOrDuplicates = readingTool(
  'search_files',
  {
    ...SEARCH_FILES,
    inputSchema: SEARCH_FILES.inputSchema.extend({
      pattern: glob.min(1).optional(),
      duplicates: z.boolean().optional().describe('Group files of the same content. Needs no pattern.'),
    }),
    deadlineMs: TREE_DEADLINE_MS,
  },
  async (args, { walkers, sandbox }: Dependencies, ctx) => {
    if (!args.pattern && !args.duplicates)
      throw new UserError('Input validation error: give a pattern, such as *.ts, or duplicates: true.');
    const [worker, task] = args.duplicates ? ['duplicates', 'findDuplicates'] : ['walk', 'search_files'];
    return asPage(
      await walkers.run<Awaited<ReturnType<typeof searchFiles.onWorker>>>(worker, task, args, sandbox, ctx),
    );
  },
);

export const duplicates = defineFeature({ tools: [searchFilesOrDuplicates] });
