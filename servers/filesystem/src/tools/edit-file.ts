import { DESTROYS, fitResult } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { edit } from '../domain/change/write-append-edit.ts';
import { formatDiff } from '../domain/edit/diff.ts';
import { changingTool } from './define.ts';
import {
  allowPlaceholder,
  changeReply,
  encoding,
  expectedHash,
  irreversible,
  path,
  writeOutput,
} from './shared.ts';

export const editFile = changingTool(
  'edit_file',
  {
    title: 'Edit a file',
    description:
      'Replaces pieces of a text file and returns the diff. Edits apply in order, all or none. ' +
      'Each oldText must occur exactly once, unless replaceAll is set. Whole lines also match when only their indentation differs. ' +
      'Line ends, encoding and every other byte are kept.',
    inputSchema: z.object({
      path,
      edits: z
        .array(z.object({ oldText: z.string(), newText: z.string(), replaceAll: z.boolean().optional() }))
        .max(10_000),
      dryRun: z.boolean().default(false).describe('Only show the diff.'),
      encoding,
      expectedHash,
      allowPlaceholder,
      irreversible,
    }),
    outputSchema: writeOutput,
    paths: ({ path }) => [path],
    annotations: DESTROYS,
  },
  async ({ path, edits, ...options }, change, ctx) => {
    const file = change.resolveFile(path);
    const { original, changes, hash, changeId, ...edited } = await edit(change, file, edits, options);
    const notices = [
      options.dryRun && 'This was a dry run: the file was not changed.',
      changes.length === 0 ? 'The edits change nothing, so the file is as it was.' : edited.notice,
    ];
    const notice = notices.filter(Boolean).join(' ') || undefined;
    return fitResult(ctx.budget, (room) =>
      changeReply({ content: formatDiff(file, original, changes, room), hash, changeId, notice }),
    );
  },
);
