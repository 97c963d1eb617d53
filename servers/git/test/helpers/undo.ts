import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LAST = ['git_undo', { id: 'last' }];
export const REF = 'PLUMBLINE_UNDO_HEAD';

export function plant(repo, seconds, message, tree = repo.run(['mktree'], { input: '' })) {
  const env = { GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000) - seconds} +0000` };
  repo.git('update-ref', '--create-reflog', REF, repo.run(['commit-tree', tree], { input: message, env }));
}

/** Makes a call, and runs `meanwhile` while git waits in `hook`. Gives the reply, and whether the hook was reached. */
export async function holdIn(repo, hook, server, call, meanwhile) {
  const hooks = [hook].flat().map((name) => `.git/hooks/${name}`);
  const remove = (...names) => {
    for (const name of names) rmSync(join(repo.path, name), { force: true });
  };
  for (const name of hooks)
    repo.script(name, ': > .git/held; while [ -e .git/held ]; do sleep 0.02; done; : > .git/freed');
  let hasEnded = false;
  const calling = server
    .call(...call)
    .catch(() => {})
    .finally(() => {
      hasEnded = true;
    });
  while (!hasEnded && !repo.has('.git/held')) await sleep(10);
  const wasHeld = repo.has('.git/held');
  remove(...hooks);
  if (wasHeld) await meanwhile();
  remove('.git/held');
  while (wasHeld && !repo.has('.git/freed')) await sleep(10);
  remove('.git/freed');
  return { reply: await calling, wasHeld };
}
