import { READS, remainingBudget, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { repo_path, text } from '../../tools/shared.ts';
import { commitBrief } from './briefs.ts';

const NO_SAMPLING = 'No draft was made, because this client does not offer sampling. Write it yourself:\n\n';

export const gitDraftCommitMessage = repoTool(
  'git_draft_commit_message',
  {
    title: 'Draft a commit message',
    description:
      "Has the client's model draft a message from the staged diff and recent subjects. Commits nothing.",
    inputSchema: z.object({ repo_path, intent: text.describe('Why the change was made.') }),
    annotations: { ...READS, idempotentHint: false },
  },
  async (repo, { intent }, ctx) => {
    if (!ctx.clientCan.sample) {
      return NO_SAMPLING + (await commitBrief(repo, remainingBudget(ctx.budget, NO_SAMPLING), intent));
    }
    const answer = await ctx.sampleText(await commitBrief(repo, ctx.budget, intent), { maxTokens: 1000 });
    // Models like to put their answer in a code fence.
    const draft = answer.trim().replace(/^```\w*\n(.*?)\n?```$/s, '$1');
    if (draft === '')
      throw new UserError("The client's model gave an empty draft. Call again, or write it yourself.");
    return draft;
  },
);
