import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { isOnlyInCloud, type SafePath, type Sandbox } from '@plumbline-mcp/kit';
import { requireRegularFile } from '../open-file.ts';
import { type Entry, Folder } from '../walk/folder.ts';
import { GlobSearch } from '../walk/near-misses.ts';
import { explainSkipped, someOf } from '../walk/skipped.ts';
import { walk } from '../walk/walk.ts';
import type { GrepPosition } from './page.ts';

interface Candidates {
  entries: Iterator<Entry>;
  isWanted: (entry: Entry) => boolean;
  unreadable: readonly string[];
  /** Names the wanted files that were passed over because reading would download them. */
  cloudNotice(): string[];
  /** What was left out so far, and how to include it. */
  explain(ignoredAdvice?: string): string[];
}

/** The files to search: `root` itself, or the regular files below it, from the bookmark on. */
export function candidatesIn(
  sandbox: Sandbox,
  root: SafePath,
  { glob, respectGitignore }: { glob: string | undefined; respectGitignore: boolean },
  from: GrepPosition | undefined,
): Candidates {
  const stats = lstatSync(root);
  if (!stats.isDirectory()) {
    requireRegularFile(root, stats);
    const name = basename(root);
    const only: Entry = { path: root, name, relative: name, kind: 'file' };
    return {
      entries: (from?.line === 0 ? [] : [only]).values(),
      isWanted: () => true,
      unreadable: [],
      cloudNotice: () => [],
      explain: () => [],
    };
  }
  const folder = Folder.open(sandbox, root, { respectGitignore });
  const filter = glob ? new GlobSearch(glob, root, false) : undefined;
  const inCloud: string[] = [];
  return {
    entries: walk(folder, from?.relative.split('/'), { including: from !== undefined && from.line > 0 }),
    isWanted(entry) {
      if (entry.kind !== 'file' || filter?.matches(entry) === false) return false;
      if (!isOnlyInCloud(entry.path)) return true;
      inCloud.push(entry.relative);
      return false;
    },
    cloudNotice: () =>
      inCloud.length > 0
        ? [`Skipped ${someOf(inCloud, 'cloud file')} not on this disk: give one as path to download it.`]
        : [],
    unreadable: folder.unreadable,
    explain: (ignoredAdvice) => [
      ...(filter && !filter.hasMatched ? ['No file matches the glob.'] : []),
      ...(filter?.hints('write it as they are spelled') ?? []),
      ...explainSkipped(folder.skipped, ignoredAdvice),
    ],
  };
}
