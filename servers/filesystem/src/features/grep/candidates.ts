import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { isOnlyInCloud, isSecret, type SafePath, type Sandbox } from '@plumbline-mcp/kit';
import { requireRegularFile } from '../../domain/open-file.ts';
import { type Entry, Folder } from '../../domain/walk/folder.ts';
import { GlobSearch } from '../../domain/walk/near-misses.ts';
import { explainSkipped, explainWorktrees, someOf } from '../../domain/walk/skipped.ts';
import { walk } from '../../domain/walk/walk.ts';
import type { GrepPosition } from './page.ts';

const MAX_NAMED_SECRETS = 20;

interface Candidates {
  /** The one file that the call names, which is searched whatever it holds. */
  named?: SafePath;
  entries: Iterator<Entry>;
  isWanted: (entry: Entry) => boolean;
  unreadable: readonly string[];
  /** Names what was passed over though it may hold matches. `keys` are the private keys that the search itself met. */
  leftOut(keys: string[]): string[];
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
  const isResumed = from !== undefined && (from.line > 0 || from.member !== undefined);
  const stats = lstatSync(root);
  if (!stats.isDirectory()) {
    requireRegularFile(root, stats);
    const name = basename(root);
    const only: Entry = { path: root, name, relative: name, kind: 'file' };
    return {
      entries: (from && !isResumed ? [] : [only]).values(),
      named: root,
      isWanted: () => true,
      unreadable: [],
      leftOut: () => [],
      explain: () => [],
    };
  }
  const folder = Folder.open(sandbox, root, { respectGitignore });
  const filter = glob ? new GlobSearch(glob, root, false) : undefined;
  const inCloud: string[] = [];
  const secrets: string[] = [];
  return {
    entries: walk(folder, from?.relative.split('/'), { including: isResumed }),
    isWanted(entry) {
      if (entry.kind !== 'file' || filter?.matches(entry) === false) return false;
      const passedOver = isSecret(entry.path) ? secrets : isOnlyInCloud(entry.path) ? inCloud : undefined;
      passedOver?.push(entry.relative);
      return !passedOver;
    },
    leftOut: (keys) =>
      [
        secrets.length + keys.length > 0 &&
          `Left out ${someOf([...secrets, ...keys], 'file', 'files', MAX_NAMED_SECRETS)} that may hold secrets. Give one as path if the user wants it used.`,
        inCloud.length > 0 &&
          `Skipped ${someOf(inCloud, 'cloud file')} not on this disk: give one as path to download it.`,
        ...explainWorktrees(folder.skipped),
      ].filter((sentence) => sentence !== false),
    unreadable: folder.unreadable,
    explain: (ignoredAdvice) => [
      ...(filter && !filter.hasMatched ? ['No file matches the glob.'] : []),
      ...(filter?.hints('write it as they are spelled') ?? []),
      ...explainSkipped(folder.skipped, ignoredAdvice),
    ],
  };
}
