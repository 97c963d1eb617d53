import { defineFeature, errorCode } from '@plumbline-mcp/kit';
import { gitDraftCommitMessage } from './git-draft-commit-message.ts';
import { reviewBranch, writeCommitMessage } from './prompts.ts';
import { commitResource, fileResource, statusResource } from './resources.ts';
import { Watchers } from './watchers.ts';

export const resources = defineFeature({
  // A file that is cut is continued by git_show_file.
  needs: ['inspect'],
  tools: [gitDraftCommitMessage],
  resources: [statusResource, commitResource, fileResource],
  prompts: [writeCommitMessage, reviewBranch],
  capabilities: { resources: { listChanged: true } },
  open: ({ log }) => ({
    watchers: new Watchers((error) => log('warning', 'watching failed', { code: errorCode(error) })),
  }),
});
