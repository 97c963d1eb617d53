import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../access/repository.ts';
import { bytesOf } from '../guard/disk.ts';
import { readIndex, SUBMODULE_MODE } from '../guard/guard.ts';
import { writtenByCheckout } from '../guard/incoming.ts';
import { findObject, short } from '../reading/head.ts';
import { inSubmodule } from '../reading/submodules.ts';
import { lines, showPath } from '../results/text.ts';
import { change, type StepWriter } from './step.ts';

/**
 * Runs `work`, then does what `submodule.recurse` asks, but through the guard and without force: git's own way
 * overwrites edits. With `only`, just those follow, whatever the config. Returns what happened to them.
 */
export async function followSubmodules(
  repo: Repository,
  git: StepWriter,
  work: () => Promise<unknown>,
  only?: string[],
): Promise<string> {
  const recurses = only
    ? only.length > 0
    : existsSync(join(repo.root, '.gitmodules')) &&
      (await repo.query(['config', '--type=bool', '--default=false', 'submodule.recurse'])) === 'true';
  const before = recurses ? await linksOf(repo) : undefined;
  await work();
  const notes: string[] = [];
  for (const [path, commit] of before ? await linksOf(repo) : []) {
    if (before?.get(path) === commit || (only && !only.includes(path))) continue;
    const moved = await inSubmodule(repo, path, (submodule) => move(submodule, before?.get(path), commit));
    if (moved === 'moved') git.effects.submodules = [...(git.effects.submodules ?? []), path];
    notes.push(
      moved
        ? `Submodule ${showPath(path)} is now at ${short(commit)}.`
        : `Submodule ${showPath(path)} was not moved to ${short(commit)}: it has work of its own, or lacks that commit.`,
    );
  }
  return lines(...notes);
}

async function linksOf(repo: Repository): Promise<Map<string, string>> {
  const links = (await readIndex(repo)).filter(({ mode, stage }) => mode === SUBMODULE_MODE && stage === '0');
  return new Map(links.map(({ path, id }) => [bytesOf(path).toString(), id]));
}

function move(submodule: Repository, from: string | undefined, to: string): Promise<'moved' | boolean> {
  return change(submodule, `checkout ${short(to)}`, async (git) => {
    const head = await findObject(submodule, 'HEAD');
    if (head !== from) return head === to;
    git.claim({ head: { commit: to } });
    await git.guard(await writtenByCheckout(submodule, to));
    await followSubmodules(submodule, git, () =>
      git.run(['checkout', '--quiet', '--detach', to, '--'], { writes: 'workTree' }),
    );
    return 'moved';
  });
}
