import { defineFeature } from '@plumbline-mcp/kit';
import { gitDeleteBranch } from './git-delete-branch.ts';
import { gitInit } from './git-init.ts';
import { gitRenameBranch } from './git-rename-branch.ts';
import { gitTag } from './git-tag.ts';

export const housekeeping = defineFeature({
  tools: [gitRenameBranch, gitDeleteBranch, gitTag, gitInit],
});
