import { Pace, partialNotice, READS, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { cursorAt, positionAt } from '../../domain/text/excerpt.ts';
import { readingTool } from '../../tools/define.ts';
import { cursor, encoding, pagedOutput, path, reply, withNotice } from '../../tools/shared.ts';
import { readChunks, summarize } from './summary.ts';

export const summarizeFile = readingTool(
  'summarize_file',
  {
    title: 'Summarize a file',
    description:
      "Has the client's model summarize a text file or document, so that it stays out of this conversation. Needs sampling.",
    inputSchema: z.object({
      path,
      focus: z.string().max(2000).optional().describe('What matters.'),
      encoding,
      cursor,
    }),
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, focus, encoding, cursor }, { sandbox, converter }: Dependencies, ctx) => {
    const file = sandbox.resolve(path);
    if (!ctx.clientCan.sample) {
      throw new UserError(
        'This client does not offer sampling. Use grep_files, or read_text_file with offset and limit.',
      );
    }
    const chunks = await readChunks(converter, file, positionAt(file, cursor), encoding, new Pace(ctx));
    const summary = await summarize(file, chunks, focus, ctx);
    const last = chunks.at(-1);
    const nextCursor = cursorAt(file, last?.next);
    const shown = `a summary up to line ${last?.lastLine}`;
    const partial = nextCursor && partialNotice(shown, 'summarize_file', { cursor: nextCursor });
    const notice = last?.converted?.notes.join(' ') || undefined;
    return reply({ content: withNotice([summary], partial), nextCursor, notice });
  },
);
