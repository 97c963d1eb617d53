import {
  type Budget,
  decodeCursor,
  encodeCursor,
  paginate,
  READS,
  type SafePath,
  type Sandbox,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import { Folder } from '../domain/walk/folder.ts';
import { listingLine } from '../domain/walk/listing.ts';
import { walkingTool } from './define.ts';
import { cursor, pagedOutput, path, reply, respectGitignore, withNotice } from './shared.ts';

export const listDirectory = walkingTool(
  'list_directory',
  {
    title: 'List a directory',
    description: 'Lists the entries of one directory by name, each marked [DIR] or [FILE].',
    inputSchema: z.object({ path, respectGitignore, cursor }),
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, ...options }, { sandbox }, ctx) =>
    listingPage(sandbox, sandbox.resolve(path), options, ctx.budget),
);

/** Also what a directory reads as when it is a resource, so the notice spells out the whole call. */
function listingPage(
  sandbox: Sandbox,
  path: SafePath,
  { respectGitignore, cursor }: { respectGitignore?: boolean | undefined; cursor?: string | undefined },
  budget: Budget,
) {
  const query = ['list_directory', path];
  const after = decodeCursor(query, cursor, z.string());
  const { entries } = Folder.open(sandbox, path, { respectGitignore });
  const rest = after === undefined ? entries : entries.filter(({ name }) => name > after);
  return paginate(rest, {
    budget,
    tool: 'list_directory',
    toolArguments: { path, respectGitignore },
    continueAfter: ({ name }) => ({ cursor: encodeCursor(query, name) }),
    describe: ({ length }) => `${length} of ${entries.length} entries`,
    render: ({ items, nextCursor, notice }) =>
      reply({ content: withNotice(items.map(listingLine), notice), nextCursor }),
  });
}
