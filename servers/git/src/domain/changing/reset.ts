import { asPathspecs, pathsOf } from '../access/arguments.ts';
import { requireExactPaths } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { showRawPath } from '../guard/disk.ts';
import { hiddenEdits } from '../guard/guard.ts';
import { writtenByReset } from '../guard/incoming.ts';
import { describeHead, findObject, resolveCommit, short } from '../reading/head.ts';
import { trackedChanges } from '../reading/status.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { pushedWarning } from './pushed.ts';
import { listEntries, unstage } from './staging.ts';
import { changeWithConsent, refuseUnused, type User } from './step.ts';
import { followSubmodules } from './submodules.ts';
import { requireResettable } from './unfinished.ts';

export interface Resetting {
  target?: string | undefined;
  mode?: 'soft' | 'mixed' | 'hard' | undefined;
  paths?: string[] | undefined;
}

/** The files whose uncommitted changes a hard reset would drop. */
export const editedFiles = async (repo: Repository): Promise<string[]> => [
  ...(await trackedChanges(repo)).map(({ path }) => showPath(path)),
  ...(repo.layout.isBare ? [] : await hiddenEdits(repo)).map(showRawPath),
];

export function reset(
  repo: Repository,
  { target, mode = 'mixed', paths = [] }: Resetting,
  user: User,
): Promise<string> {
  if (mode === 'mixed' && !target) return unstage(repo, paths);
  if (mode !== 'mixed') refuseUnused(`a ${mode} reset (git_restore takes paths)`, { paths });
  const pathspecs = asPathspecs(repo, paths);
  const loss = async (): Promise<string | undefined> => {
    if (paths.length === 0) await requireResettable(repo);
    const edited = new Set(mode === 'hard' ? await editedFiles(repo) : []);
    return edited.size > 0
      ? `discard the uncommitted changes to these files?\n${indentedList([...edited])}`
      : undefined;
  };
  return changeWithConsent(
    repo,
    `reset --${mode} ${target || 'HEAD'} ${paths.join(' ')}`,
    user,
    loss,
    async (git) => {
      repo.requireWorkTree();
      await requireExactPaths(repo, paths);
      const [commit, oldTip] = await Promise.all([
        resolveCommit(repo, target || 'HEAD'),
        findObject(repo, 'HEAD'),
      ]);
      if (paths.length === 0) git.claim({ head: { commit } });
      if (mode === 'mixed') git.claim({ paths: pathsOf(pathspecs) });
      if (mode === 'hard') await git.guard(await writtenByReset(repo, commit), { discards: true });
      const args = [
        'reset',
        ...(paths.length > 0 ? [] : [`--${mode}`]),
        '--quiet',
        commit,
        '--',
        ...pathspecs,
      ];
      const submodules = await followSubmodules(
        repo,
        git,
        () =>
          git.run(args, {
            writes: mode === 'hard' ? 'workTree' : paths.length > 0 ? 'index' : 'indexAndRefs',
          }),
        mode === 'hard' ? undefined : [],
      );
      const left = await trackedChanges(repo, pathspecs);
      const [staged, unstaged] = [
        left.filter(({ area }) => area === 'staged'),
        left.filter(({ area }) => area !== 'staged'),
      ];
      return lines(
        await describeHead(repo),
        paths.length === 0 && oldTip && oldTip !== commit && `It was at ${short(oldTip)}.`,
        staged.length > 0 && `Staged:\n${listEntries(staged)}`,
        unstaged.length > 0 && `Not staged:\n${listEntries(unstaged)}`,
        submodules,
        await pushedWarning(repo, oldTip),
      );
    },
  );
}
