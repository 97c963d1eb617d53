export const LAST = ['git_undo', { id: 'last' }];
export const REF = 'PLUMBLINE_UNDO_HEAD';

export function plant(repo, seconds, message, tree = repo.run(['mktree'], { input: '' })) {
  const env = { GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000) - seconds} +0000` };
  repo.git('update-ref', '--create-reflog', REF, repo.run(['commit-tree', tree], { input: message, env }));
}
