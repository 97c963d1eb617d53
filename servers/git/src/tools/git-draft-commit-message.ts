import { defineTool, READS, UserError, without } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { commitBrief } from '../domain/reading/briefs.ts';
import { repo_path, text, textResult } from './shared.ts';

const NO_SAMPLING = 'No draft was made, because this client does not offer sampling. Write it yourself:\n\n';

export const gitDraftCommitMessage = defineTool(
  'git_draft_commit_message',
  {
    title: 'Draft a commit message',
    description:
      "Has the client's model draft a message from the staged diff and recent subjects. Commits nothing.",
    inputSchema: z.object({ repo_path, intent: text.describe('Why the change was made.') }),
    annotations: { ...READS, idempotentHint: false },
  },
  async ({ repo_path, intent }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    if (!ctx.clientCan.sample) {
      return textResult(NO_SAMPLING + (await commitBrief(repo, without(ctx.budget, NO_SAMPLING), intent)));
    }
    const answer = await ctx.sampleText(await commitBrief(repo, ctx.budget, intent), { maxTokens: 1000 });
    // Models like to put their answer in a code fence.
    const draft = answer.trim().replace(/^```\w*\n(.*?)\n?```$/s, '$1');
    if (draft === '')
      throw new UserError("The client's model gave an empty draft. Call again, or write it yourself.");
    return textResult(draft);
  },
);
