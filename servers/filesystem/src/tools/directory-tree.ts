import { counted, fitResult, Pace, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { Folder } from '../domain/walk/folder.ts';
import { createMatcher } from '../domain/walk/globs.ts';
import { explainWorktrees } from '../domain/walk/skipped.ts';
import { buildTree, COMPACT_TREE, JSON_TREE, type Tree } from '../domain/walk/tree.ts';
import { walkingTool } from './define.ts';
import { excludePatterns, path, plainOutput, reply, respectGitignore, unreadableNotice } from './shared.ts';

export const directoryTree = walkingTool(
  'directory_tree',
  {
    title: 'Directory tree',
    description:
      'Shows a directory as a JSON tree, upper levels first as far as they fit. Prefer compact. ' +
      'A directory with "omitted" has that many more entries: call again with its path.',
    inputSchema: z.object({
      path,
      depth: z.int().min(1).optional().describe('Levels to show.'),
      compact: z.boolean().optional().describe('Indented names, without what git ignores: far shorter.'),
      excludePatterns,
      respectGitignore,
    }),
    outputSchema: plainOutput.extend({ notice: z.string().optional() }),
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, depth, compact, excludePatterns, respectGitignore = compact }, { sandbox }, ctx) => {
    const root = sandbox.resolve(path);
    // In this tool a plain path such as src/generated is excluded wherever it occurs.
    const anywhere = excludePatterns
      .filter((pattern) => !pattern.includes('*'))
      .map((pattern) => `**/${pattern}`);
    const exclude = createMatcher([...excludePatterns, ...anywhere], root);
    const style = compact ? COMPACT_TREE : JSON_TREE;
    const pace = new Pace(ctx);
    return fitResult(ctx.budget, async (room) => {
      const folder = Folder.open(sandbox, root, { exclude, respectGitignore });
      const tree = await buildTree(folder, depth ?? Number.POSITIVE_INFINITY, room, pace, style);
      const notice = [
        omissionNotice(tree),
        ...explainWorktrees(folder.skipped),
        unreadableNotice(folder.unreadable.length),
      ]
        .filter(Boolean)
        .join('\n');
      return reply({ content: style.render(tree.nodes), notice: notice || undefined });
    });
  },
);

function omissionNotice({ shown, omittedAtTop, incompleteDirectories }: Tree): string | undefined {
  if (omittedAtTop === 0 && incompleteDirectories === 0) return undefined;
  const top = `${omittedAtTop} more at the top level are left out; list_directory pages through them.`;
  const below = `${counted(incompleteDirectories, 'directory has', 'directories have')} entries left out, counted in "omitted"; call directory_tree with the path of one.`;
  const parts = [`${shown} entries are shown.`, omittedAtTop > 0 && top, incompleteDirectories > 0 && below];
  return `[Partial result: ${parts.filter(Boolean).join(' ')}]`;
}
