import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../domain/access/repository.ts';
import type { StepWriter } from '../../domain/changing/step.ts';
import type { ChangeOptions, Outcome } from '../../domain/git/runner.ts';
import { operationIn } from '../../domain/reading/head.ts';
import { keepingMessages } from './messages.ts';

/** Runs a command that merges, and claims what only its end tells: where it left HEAD, and which refs it moved. */
export async function runMerging(
  repo: Repository,
  git: StepWriter,
  args: string[],
  options: ChangeOptions = {},
): Promise<Outcome> {
  const reflog = join(repo.layout.gitDir, 'logs/HEAD');
  const size = (): number => statSync(reflog, { throwIfNoEntry: false })?.size ?? 0;
  const start = size();
  const outcome = await keepingMessages(repo, (config) =>
    git.attempt(args, { ...options, writes: 'workTree', config }),
  );
  const added = size() > start ? readFileSync(reflog).subarray(start).toString() : '';
  const moves = [...added.matchAll(/^\w+ (\w+) .*\t(\w[\w-]*)/gm)].map(([, commit, verb]) => ({
    commit,
    verb,
  }));
  // Somebody may commit while a hook runs. A continued or aborted command logs its one move under another verb.
  const own = moves.findLast(({ verb }) => verb === args[0]) ?? moves[0];
  if (own && !(await operationIn(repo))) git.claim({ head: { commit: own.commit } });
  const updated = outcome.messages.match(/(?<=^\t)refs\/heads\/\S+$/gm) ?? [];
  git.claim({ refs: [...updated, ...(/safe in the stash/.test(outcome.messages) ? ['refs/stash'] : [])] });
  return outcome;
}
