import { textBlock, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';

// The instructions explain these fields once, since every word here is repeated in the tool list.

export const repo_path = z.string().optional();
export const cursor = z.string().optional();
export const paths = z.array(z.string()).optional();
export const flag = z.boolean().optional();
export const text = z.string().optional();
export const lineNumber = z.int().min(1).optional();

export const hunks = z.array(z.string()).optional().describe('@@ lines from the diff of one file.');

export const branchCreation = {
  create: flag.describe('Create branch_name first.'),
  base_branch: text.describe('For create. Default: HEAD.'),
};

export const diffView = {
  context_lines: z.int().min(0).default(3),
  paths,
  stat: flag.describe('Only line counts per file.'),
  ignore_whitespace: flag,
  cursor,
};

export const action = z.enum(['start', 'continue', 'skip', 'abort']).default('start');

export const replaying = z.object({
  repo_path,
  revisions: z.array(z.string()).optional().describe('Commits or ranges.'),
  mainline: z.int().min(1).optional().describe('For a merge: the parent to compare with, usually 1.'),
  action,
});

/** For an argument that also goes by the name that git's own command has. */
export function either<Value>(names: string, a: Value | undefined, b: Value | undefined): Value | undefined {
  if (a && b && a !== b) throw new UserError(`${names} mean the same. Pass only one.`);
  return a || b;
}

/** Hooks may run a test suite, and a remote may be slow. */
export const LONG_DEADLINE_MS = 600_000;

export const textResult = (...texts: string[]) => ({ content: texts.map(textBlock) });
