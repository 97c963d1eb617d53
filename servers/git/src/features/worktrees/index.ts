import { defineFeature } from '@plumbline-mcp/kit';
import { gitWorktree } from './git-worktree.ts';
import { addWorktreeIn, removeWorktreeIn } from './worktrees.ts';

export const worktrees = defineFeature({
  tools: [gitWorktree],
  open: () => ({ worktrees: { add: addWorktreeIn, remove: removeWorktreeIn } }),
});
