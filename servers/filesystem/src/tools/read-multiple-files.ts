import { fitResult, Pace, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { readMany, SEPARATOR } from '../domain/read-many.ts';
import { readingTool } from './define.ts';
import { plainOutput, reply } from './shared.ts';

const restNotice = (read: number, total: number): string =>
  `[Partial result: ${read} of ${total} files. To continue, call read_multiple_files again without the first ${read} paths.]`;

export const readMultipleFiles = readingTool(
  'read_multiple_files',
  {
    title: 'Read several files',
    description:
      'Reads several files at once, as read_text_file does. One that fails is reported in its place and does not stop the rest.',
    inputSchema: z.object({ paths: z.array(z.string()).min(1).max(10_000) }),
    outputSchema: plainOutput,
    paths: ({ paths }) => paths,
    annotations: READS,
  },
  async ({ paths }, dependencies: Dependencies, ctx) => {
    const pace = new Pace(ctx);
    return fitResult(ctx.budget, async (room) => {
      const sections = await readMany(dependencies, paths, room, pace);
      if (sections.length < paths.length) sections.push(restNotice(sections.length, paths.length));
      return reply({ content: sections.join(SEPARATOR) });
    });
  },
);
