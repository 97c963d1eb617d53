import { asPage, DESTROYS, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { repoTool } from '../../tools/define.ts';
import { cursor, LONG_DEADLINE_MS, repo_path, text, textResult } from '../../tools/shared.ts';
import { listSteps, type UndoDependencies, undo } from './undo.ts';

export const gitUndo = repoTool(
  'git_undo',
  {
    title: 'Undo a step',
    description:
      'Without id, lists the changing calls made here. With one, takes that call back: refs, index and files. Refuses if later work would be lost. A push cannot be taken back.',
    inputSchema: z.object({ repo_path, id: text.describe('"last", or an id from the list.'), cursor }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async (repo, { id, cursor }, ctx, given: Dependencies & UndoDependencies) => {
    if (!given.startRecording)
      throw new UserError(
        'Undo is switched off by --no-undo. git_list with kind "reflog" finds earlier commits.',
      );
    if (id) return undo(repo, id, given);
    return asPage(textResult(await listSteps(repo, { tool: 'git_undo', budget: ctx.budget, cursor })));
  },
);
