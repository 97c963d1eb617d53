import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import type { SafePath, Sandbox } from '@plumbline-mcp/kit';
import { requireRegularFile } from '../open-file.ts';
import { type Entry, Folder } from '../walk/folder.ts';
import { createMatcher } from '../walk/globs.ts';
import { walk } from '../walk/walk.ts';
import type { Bookmark } from './page.ts';

interface Candidates {
  entries: Iterator<Entry>;
  isWanted: (entry: Entry) => boolean;
  unreadable: readonly string[];
}

/** The files to search: `root` itself, or the regular files below it, from the bookmark on. */
export function candidatesIn(
  sandbox: Sandbox,
  root: SafePath,
  { glob, respectGitignore }: { glob: string | undefined; respectGitignore: boolean },
  from: Bookmark | undefined,
): Candidates {
  const stats = lstatSync(root);
  if (!stats.isDirectory()) {
    requireRegularFile(root, stats);
    const name = basename(root);
    const only: Entry = { path: root, name, relative: name, kind: 'file' };
    return { entries: (from?.line === 0 ? [] : [only]).values(), isWanted: () => true, unreadable: [] };
  }
  const folder = Folder.open(sandbox, root, { respectGitignore });
  const matches = glob ? createMatcher([glob], root) : () => true;
  return {
    entries: walk(folder, from?.relative.split('/'), { including: from !== undefined && from.line > 0 }),
    isWanted: (entry) => entry.kind === 'file' && matches(entry),
    unreadable: folder.unreadable,
  };
}
