import { type Budget, counted, textBlock, without } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { MAX_GLOB_LENGTH } from '../domain/walk/globs.ts';

/** For moving, copying and deleting whole trees, which report progress. */
export const TREE_DEADLINE_MS = 600_000;

export const path = z.string();
export const cursor = z.string().optional();
export const glob = z.string().max(MAX_GLOB_LENGTH);
export const excludePatterns = z.array(glob).max(100).default([]);
export const respectGitignore = z.boolean().optional().describe('Skip what git ignores.');
export const encoding = z.string().optional().describe('Such as gbk. Default: detected.');
export const expectedHash = z.string().optional().describe("Refuse unless the file's SHA-256 is still this.");
export const irreversible = z.boolean().optional().describe('Go ahead even if too large to undo.');

const content = z.string();
const notice = z.string().optional();

export const plainOutput = z.object({ content });
export const pagedOutput = z.object({ content, nextCursor: z.string().optional(), notice });
export const changeOutput = z.object({ content, changeId: z.string().optional(), notice });
export const writeOutput = changeOutput.extend({ hash: z.string().optional() });

/** As the official server does, the structured content repeats the text. A notice is a second block. */
export function reply<Fields extends { content: string; notice?: string | undefined }>(fields: Fields) {
  const notices = fields.notice ? [textBlock(fields.notice)] : [];
  return { structuredContent: fields, content: [textBlock(fields.content), ...notices] };
}

/** Keeps room for a notice and its cursor, which holds a path. */
export const pageBudget = (budget: Budget): Budget => without(budget, Math.min(1500, budget.limit / 2));

/** Rows, and after them the notice of a partial result if there is one. */
export const withNotice = (rows: string[], partial: string | undefined): string =>
  (partial ? [...rows, partial] : rows).join('\n');

export const unreadableNotice = (count: number): string | undefined =>
  count > 0 ? `${counted(count, 'file or directory', 'files or directories')} could not be read.` : undefined;
