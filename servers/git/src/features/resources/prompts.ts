import { asPage, definePrompt, type Prompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { commitBrief, reviewBrief } from './briefs.ts';
import { completeRef, completeRepository } from './completers.ts';
import type { Watching } from './watchers.ts';

const repo_path = z.string().optional().describe('The repository. Not needed when there is only one.');

export const writeCommitMessage: Prompt<Watching> = definePrompt(
  'write_commit_message',
  {
    title: 'Write a commit message',
    description:
      "Asks for a message for the staged changes, in the style of the repository's recent commits.",
    argsSchema: z.object({ repo_path, intent: z.string().optional().describe('Why the change was made.') }),
    complete: { repo_path: completeRepository },
  },
  async ({ repo_path, intent }, { repositories }, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return asPage({ messages: [userMessage(await commitBrief(repo, ctx.budget, intent))] });
  },
);

export const reviewBranch: Prompt<Watching> = definePrompt(
  'review_branch',
  {
    title: 'Review a branch',
    description: 'Asks for a review of the commits and changes that a branch adds to its base.',
    argsSchema: z.object({
      repo_path,
      branch: z.string().optional().describe('Default: the current branch.'),
      base: z.string().optional().describe("Default: origin's default branch, else main or master."),
    }),
    complete: { repo_path: completeRepository, branch: completeRef, base: completeRef },
  },
  async ({ repo_path, ...range }, { repositories }, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return asPage({ messages: [userMessage(await reviewBrief(repo, ctx.budget, range))] });
  },
);
