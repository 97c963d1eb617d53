import { basename, join } from 'node:path';
import { DocumentError, type DocumentOptions, memberPath, readMember } from '@plumbline-mcp/documents';
import { type SafePath, UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import { createRule, type Policy } from '../../domain/access.ts';
import { withAdvice } from '../../domain/errors.ts';
import { holderOf, readSource } from '../../domain/open-file.ts';
import { readKept } from './cache.ts';

/** Without `convert`, the result is the bytes at `path`. */
export interface Job {
  path: SafePath;
  convert?: DocumentOptions & { cache: string; policy: Policy };
}

const refusalOf = (path: string, error: unknown) =>
  error instanceof DocumentError ? new UserError(`${path} ${error.message}`) : withAdvice(error);

async function bytesAt(path: SafePath): Promise<Buffer> {
  const { holder = path, member } = holderOf(path) ?? {};
  try {
    const bytes = await readSource(holder);
    return member ? await readMember(bytes, basename(holder), member) : bytes;
  } catch (error) {
    throw refusalOf(holder, error);
  }
}

serveJobs(async ({ path, convert }: Job, emit) => {
  const bytes = await bytesAt(path);
  if (!convert) return bytes;
  const rule = createRule(convert.policy);
  const lists = (member: string) => rule(join(path, memberPath(member)), 'read') === undefined;
  try {
    const { format, sections, notes } = await readKept(convert.cache, path, bytes, { ...convert, lists });
    for await (const section of sections) emit({ format, notes, ...section });
    return { format, notes };
  } catch (error) {
    throw refusalOf(path, error);
  }
});
