import { UserError } from '@plumbline-mcp/kit';
import { asPathspecs, isFolder } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { resolveCommit } from '../reading/head.ts';
import { everyChange, trackedChanges } from '../reading/status.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { type User, writeWithConsent } from './consent.ts';
import { listEntries } from './staging.ts';

export interface Restoration {
  paths: string[];
  source?: string | undefined;
  side?: 'ours' | 'theirs' | undefined;
  staged?: boolean | undefined;
  discard?: boolean | undefined;
}

export async function restore(repo: Repository, wanted: Restoration, user: User): Promise<string> {
  const { side, staged = false, discard } = wanted;
  if (side && (wanted.source || staged)) {
    throw new UserError('"side" cannot go with "source" or "staged". Restore the side, then call git_add.');
  }
  const pathspecs = asPathspecs(repo, wanted.paths);
  const from = wanted.source || (staged ? 'HEAD' : undefined);
  const source = from && (await resolveCommit(repo, from));

  const loss = async (): Promise<string | undefined> => {
    const doomed = await atRisk(repo, pathspecs, source, staged);
    if (doomed.length === 0) return undefined;
    const listed = indentedList(doomed.map(showPath));
    if (discard) return `discard the uncommitted changes to these files for good?\n${listed}`;
    throw new UserError(
      `Nothing was changed: this would discard the uncommitted changes to\n${listed}\n` +
        'Pass "discard": true if that is meant, or keep them with git_stash.',
    );
  };
  return writeWithConsent(repo, user, loss, async (git) => {
    const options = [source && `--source=${source}`, side && `--${side}`, staged && '--staged'];
    const chosen = options.flatMap((option) => option || []);
    await git.run(['restore', '--worktree', '--no-recurse-submodules', ...chosen, '--', ...pathspecs]);
    const left = await trackedChanges(repo, pathspecs);
    return lines(
      `Restored from ${side ?? from ?? 'the index'}.`,
      left.length > 0
        ? `Now differing from HEAD:\n${listEntries(left)}`
        : 'The tracked files there match HEAD.',
      side && 'Mark the conflict as resolved with git_add.',
    );
  });
}

/** The files whose content would be left nowhere. */
async function atRisk(
  repo: Repository,
  pathspecs: string[],
  source: string | undefined,
  staged: boolean,
): Promise<string[]> {
  const incoming = await repo.list(
    source
      ? ['ls-tree', '-r', '-z', '--name-only', source, '--', ...pathspecs]
      : ['ls-files', '-z', '--', ...pathspecs],
  );
  const files = new Set(incoming);
  const folders = new Set(incoming.flatMap(parentsOf));
  // Git also clears away a folder that stands where a file goes, and the reverse.
  const isInTheWay = (path: string): boolean =>
    folders.has(path) || [path, ...parentsOf(path)].some((place) => files.has(place));
  const doomed = (await everyChange(repo, pathspecs)).filter(({ area, change, path }) => {
    if (area === 'untracked') return isInTheWay(path);
    if (area === 'staged') return staged && change !== 'deleted';
    return change !== 'deleted' || isFolder(repo, path);
  });
  // A status never shows edits to a file marked assume-unchanged, which gets a small letter here.
  const tagged = await repo.list(['ls-files', '-v', '-z', '--', ...pathspecs]);
  const unwatched = tagged.filter((record) => record.startsWith('h ')).map((record) => record.slice(2));
  return [...new Set([...doomed.map(({ path }) => path), ...unwatched])];
}

function parentsOf(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}
