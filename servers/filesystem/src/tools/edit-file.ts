import { DESTROYS, defineTool, without } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { edit } from '../domain/change/rewrite.ts';
import { formatDiff } from '../domain/edit/diff.ts';
import { Pace } from '../domain/pace.ts';
import { encoding, expectedHash, irreversible, path, reply, writeOutput } from './shared.ts';

export const editFile = defineTool(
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
      irreversible,
    }),
    outputSchema: writeOutput,
    annotations: DESTROYS,
  },
  async ({ path, edits, ...options }, workspace: Dependencies, ctx) => {
    const file = workspace.sandbox.resolve(path, 'write');
    const { original, changes, hash, changeId, ...edited } = await edit(
      workspace,
      file,
      edits,
      options,
      new Pace(ctx),
    );
    const notice =
      changes.length === 0 ? 'The edits change nothing, so the file is as it was.' : edited.notice;
    const content = formatDiff(file, original, changes, without(ctx.budget, notice ?? 0));
    return reply({ content, hash, changeId, notice });
  },
);
