import { type CallContext, counted, type Sandbox, textBlock, toAbsolute } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { MAX_GLOB_LENGTH } from '../domain/walk/globs.ts';

/** For moving, copying and deleting whole trees, which report progress. */
export const TREE_DEADLINE_MS = 600_000;

export const path = z.string();
export const cursor = z.string().optional();
export const glob = z.string().max(MAX_GLOB_LENGTH);
export const excludePatterns = z.array(glob).max(100).default([]);
export const respectGitignore = z.boolean().optional().describe('Skip what git ignores.');
export const encoding = z.string().optional().describe('Such as gbk, if misread.');
export const expectedHash = z.string().optional().describe("Refuse if the file's hash differs.");
export const dryRun = z.boolean().default(false).describe('Only say what would change.');
export const irreversible = z.boolean().optional().describe('Even if it cannot be undone.');
export const allowPlaceholder = z
  .boolean()
  .optional()
  .describe('A line like "// ... rest" is meant literally.');
export const destination = z.string().describe('The new path, or a directory/ to go into.');

const content = z.string();
const notice = z.string().optional();

export const plainOutput = z.object({ content });
export const pagedOutput = z.object({ content, nextCursor: z.string().optional(), notice });
export const changeOutput = z.object({ content, changeId: z.string().optional(), notice });
export const writeOutput = changeOutput.extend({ hash: z.string().optional() });

interface Fields {
  content: string;
  notice?: string | undefined;
  changeId?: string | undefined;
  hash?: string | undefined;
}

/** As the official server does, the structured content repeats the text. A notice is a second block. */
export function reply<Given extends Fields>(fields: Given, ...more: (string | undefined)[]) {
  const notes = [fields.notice, ...more].flatMap((note) => note || []);
  return { structuredContent: fields, content: [fields.content, ...notes].map(textBlock) };
}

/** The reply to a change. Its last block has the id and the hash, for a model that sees only text. */
export const changeReply = <Given extends Fields>(fields: Given) => reply(fields, idAndHash(fields));

/** The reply to a read. Programs join its blocks to get the file, so only a known host gets the hash as text too. */
export const readReply = <Given extends Fields>(fields: Given, { host }: CallContext) =>
  reply(fields, host && idAndHash(fields));

function idAndHash({ changeId, hash }: Fields): string | undefined {
  const parts = [changeId && `changeId: ${changeId}`, hash && `hash: ${hash}`].filter(Boolean);
  return parts.length > 0 ? `[${parts.join(', ')}]` : undefined;
}

/** A path as the caller gave it, but absolute once roots have displaced a directory: it may have meant that one. */
export function shownPath({ displaced, directories: [first] }: Sandbox, given: string): string {
  return first && displaced.length > 0 ? toAbsolute(given, first.real) : given;
}

/** Rows, and after them the notice of a partial result if there is one. */
export const withNotice = (rows: string[], partial: string | undefined): string =>
  (partial ? [...rows, partial] : rows).join('\n');

/** For a page without rows. An earlier page may have had some. */
export const noMatches = (cursor: string | undefined): string =>
  cursor ? 'No more matches' : 'No matches found';

export const unreadableNotice = (count: number): string | undefined =>
  count > 0 ? `${counted(count, 'file or directory', 'files or directories')} could not be read.` : undefined;

export const searchNotice = (unreadable: number, hints: string[]): string | undefined =>
  [unreadableNotice(unreadable), ...hints].filter(Boolean).join('\n') || undefined;
