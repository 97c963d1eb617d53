import { defineFeature } from '@plumbline-mcp/kit';
import { gitBlame } from './git-blame.ts';
import { gitGrep } from './git-grep.ts';
import { gitList } from './git-list.ts';
import { gitShowFile } from './git-show-file.ts';

export const inspect = defineFeature({
  tools: [gitShowFile, gitBlame, gitGrep, gitList],
});
