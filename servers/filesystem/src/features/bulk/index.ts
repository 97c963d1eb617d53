import { defineFeature } from '@plumbline-mcp/kit';
import { moveFiles } from './move-files.ts';
import { replaceInFiles } from './replace-in-files.ts';

export const bulk = defineFeature({
  needs: ['grep'],
  instructions: 'Change many files with replace_in_files or move_files.',
  tools: [replaceInFiles, moveFiles],
});
