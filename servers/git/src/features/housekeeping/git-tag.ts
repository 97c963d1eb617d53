import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { repo_path, text } from '../../tools/shared.ts';
import { createTag, deleteTag } from './tags.ts';

export const gitTag = repoTool(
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
  (repo, { name, action, revision, message }) =>
    action === 'delete' ? deleteTag(repo, name) : createTag(repo, name, revision, message),
);
