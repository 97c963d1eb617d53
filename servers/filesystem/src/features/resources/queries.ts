// The walks that resources, prompts and completion need. They run on a worker thread.
import { relative, sep } from 'node:path';
import {
  type CallContext,
  isInside,
  isSecret,
  Pace,
  type SafePath,
  type Sandbox,
  UserError,
} from '@plumbline-mcp/kit';
import { withAdvice } from '../../domain/errors.ts';
import { lstatIfExists } from '../../domain/open-file.ts';
import { type Entry, Folder } from '../../domain/walk/folder.ts';
import { buildTree } from '../../domain/walk/tree.ts';
import { inSlices, walk } from '../../domain/walk/walk.ts';

type Scope = { sandbox: Sandbox };

/** Completes a path as a shell does. Outside the sandbox, the only suggestions are the allowed directories. */
export function completions(typed: string, { sandbox }: Scope): string[] {
  const allowed = sandbox.directories.map(({ real }) => (real.endsWith(sep) ? real : real + sep));
  const roots = allowed.filter((path) => path.startsWith(typed) && path !== typed);
  if (typed === '') return roots;
  const directory = typed.slice(0, Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(sep)) + 1);
  const start = typed.slice(directory.length).toLowerCase();
  try {
    const inside = Folder.open(sandbox, sandbox.resolve(directory || '.'))
      .entries.filter(({ name }) => name.toLowerCase().startsWith(start))
      .map(({ name, kind }) => directory + name + (kind === 'directory' ? sep : ''));
    return [...new Set([...roots, ...inside])];
  } catch (error) {
    if (withAdvice(error) instanceof UserError) return roots;
    throw error;
  }
}

/** The files of all allowed directories that git would not ignore, from just after the path `after`. Secrets are apart. */
export async function filesAfter(
  { after, limit }: { after: string | undefined; limit: number },
  { sandbox }: Scope,
  ctx: CallContext,
): Promise<{ files: Entry[]; secrets: string[] }> {
  const pace = new Pace(ctx);
  const all = [...new Set(sandbox.directories.map(({ real }) => real))];
  const outermost = all.filter((path) => !all.some((other) => other !== path && isInside(other, path)));
  const start = after === undefined ? 0 : outermost.findIndex((directory) => isInside(directory, after));
  const files: Entry[] = [];
  const secrets: string[] = [];
  for (const directory of start < 0 ? [] : outermost.slice(start)) {
    if (!sandbox.allows(directory, 'read') || !(await lstatIfExists(directory))?.isDirectory()) continue;
    const resume =
      after !== undefined && isInside(directory, after) ? relative(directory, after).split(sep) : [];
    const entries = walk(Folder.open(sandbox, directory, { respectGitignore: true }), resume);
    for await (const { kept } of inSlices(entries, ({ kind }) => kind === 'file', pace)) {
      for (const entry of kept) {
        if (isSecret(entry.path)) secrets.push(entry.path);
        else if (files.push(entry) >= limit) return { files, secrets };
      }
    }
  }
  return { files, secrets };
}

/** The top levels of a directory as JSON, without what git ignores. */
export async function overview(
  { path, depth, limit }: { path: SafePath; depth: number; limit: number },
  { sandbox }: Scope,
  ctx: CallContext,
): Promise<string> {
  const folder = Folder.open(sandbox, path, { respectGitignore: true });
  return JSON.stringify((await buildTree(folder, depth, { ...ctx.budget, limit }, new Pace(ctx))).nodes);
}
