import { defineFeature } from '@plumbline-mcp/kit';
import { gitApply } from './git-apply.ts';
import { gitCherryPick } from './git-cherry-pick.ts';
import { gitMerge } from './git-merge.ts';
import { gitRebase } from './git-rebase.ts';
import { gitRestore } from './git-restore.ts';
import { gitRevert } from './git-revert.ts';
import { gitShowConflict } from './git-show-conflict.ts';
import { gitStash } from './git-stash.ts';

export const historyRepair = defineFeature({
  instructions:
    'When a merge, rebase, cherry-pick, revert or mailed patch stops on conflicts: git_show_conflict, edit the file, git_add it, then call the same tool with action "continue". "abort" and "skip" discard the edits made since it began.',
  tools: [gitShowConflict, gitRestore, gitStash, gitMerge, gitRebase, gitCherryPick, gitRevert, gitApply],
});
