import {
  type Budget,
  decodeCursor,
  defineTool,
  encodeCursor,
  READS,
  type SafePath,
  type Sandbox,
  takePage,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { Folder } from '../domain/walk/folder.ts';
import { listingLine } from '../domain/walk/listing.ts';
import { cursor, pageBudget, pagedOutput, path, reply, respectGitignore, withNotice } from './shared.ts';

export const listDirectory = defineTool(
  'list_directory',
  {
    title: 'List a directory',
    description: 'Lists the entries of one directory by name, each marked [DIR] or [FILE].',
    inputSchema: z.object({ path, respectGitignore, cursor }),
    outputSchema: pagedOutput,
    annotations: READS,
  },
  async ({ path, ...options }, { sandbox }: Dependencies, ctx) =>
    reply(await listingPage(sandbox, sandbox.resolve(path), options, ctx.budget)),
);

/** Also what a directory reads as when it is a resource, so the notice spells out the whole call. */
export async function listingPage(
  sandbox: Sandbox,
  path: SafePath,
  { respectGitignore, cursor }: { respectGitignore?: boolean | undefined; cursor?: string | undefined },
  budget: Budget,
): Promise<{ content: string; nextCursor: string | undefined }> {
  const query = ['list_directory', path];
  const after = decodeCursor(query, cursor, z.string());
  const { entries } = Folder.open(sandbox, path, { respectGitignore });
  const rest = after === undefined ? entries : entries.filter(({ name }) => name > after);
  const { items, hasMore } = await takePage(rest, {
    budget: pageBudget(budget),
    render: (entry) => `${listingLine(entry)}\n`,
  });
  const nextCursor = hasMore ? encodeCursor(query, items.at(-1)?.name) : undefined;
  const call = `call list_directory with ${JSON.stringify({ path, respectGitignore, cursor: nextCursor })}`;
  const partial =
    nextCursor && `[Partial result: ${items.length} of ${entries.length} entries. To continue, ${call}.]`;
  return { content: withNotice(items.map(listingLine), partial), nextCursor };
}
