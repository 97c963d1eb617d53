import { diverged, ENV } from './repository.ts';

export function tour() {
  const repo = diverged();
  repo.git('remote', 'add', 'origin', repo.clone('--bare').path);
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit('Side', { 'side.txt': 'side\n' });
  repo.git('checkout', '--quiet', 'main');
  try {
    repo.git('merge', 'topic');
  } catch {
    // The tour starts in the conflict.
  }
  repo.write({ 'b.txt': 'new\n' });
  return {
    args: ['--repository', repo.path, '--allow-remote'],
    env: ENV,
    calls: [
      ['git_status', { repo_path: repo.path }],
      ['git_show_conflict', { path: 'a.txt' }],
      ['git_diff_unstaged', {}],
      ['git_diff', { target: 'main...topic' }],
      ['git_log', { max_count: 1 }],
      ['git_merge', { action: 'abort' }],
      ['git_show', { revision: 'HEAD' }],
      ['git_show_file', { path: 'a.txt' }],
      ['git_blame', { path: 'a.txt' }],
      ['git_add', { files: ['b.txt'] }],
      ['git_reset', {}],
      ['git_stash', { include_untracked: true }],
      ['git_stash', { action: 'pop' }],
      ['git_add', { files: ['.'] }],
      ['git_diff_staged', {}],
      ['git_draft_commit_message', {}],
      ['git_commit', { message: 'Add b' }],
      ['git_restore', { paths: ['b.txt'] }],
      ['git_create_branch', { branch_name: 'work' }],
      ['git_rename_branch', { branch_name: 'work', new_name: 'next' }],
      ['git_checkout', { branch_name: 'next' }],
      ['git_cherry_pick', { revisions: ['side'] }],
      ['git_revert', { revisions: ['HEAD'] }],
      ['git_rebase', { upstream: 'main' }],
      ['git_delete_branch', { branch_name: 'main' }],
      ['git_branch', { branch_type: 'all' }],
      ['git_tag', { name: 'v1' }],
      ['git_list', { kind: 'tags' }],
      ['git_push', {}],
      ['git_fetch', {}],
      ['git_pull', {}],
      ['git_grep', { pattern: 'one' }],
      ['git_reset', { target: 'HEAD~1', mode: 'hard' }],
      ['git_undo', { id: 'last' }],
      ['git_apply', { patch: '--- /dev/null\n+++ b/patched.txt\n@@ -0,0 +1 @@\n+new\n' }],
      ['git_worktree', { action: 'add', path: 'second', branch_name: 'side' }],
      ['git_init', { repo_path: 'fresh' }],
      ['git_clone', { url: repo.path, path: 'copy' }],
    ],
  };
}
