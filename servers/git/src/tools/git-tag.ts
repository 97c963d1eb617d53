import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { createTag, deleteTag } from '../domain/changing/tags.ts';
import { repo_path, text, textResult } from './shared.ts';

export const gitTag = defineTool(
  'git_tag',
  {
    title: 'Create or delete a tag',
    description: 'Creates a tag, annotated if it has a message, or deletes one.',
    inputSchema: z.object({
      repo_path,
      name: z.string(),
      action: z.enum(['create', 'delete']).default('create'),
      revision: z.string().default('HEAD'),
      message: text,
    }),
    annotations: DESTROYS,
  },
  async ({ repo_path, name, action, revision, message }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(
      await (action === 'delete' ? deleteTag(repo, name) : createTag(repo, name, revision, message)),
    );
  },
);
