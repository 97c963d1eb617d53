import { describe, expect, test } from 'vitest';
import { diverged, repository, serve } from '../../repository.ts';

describe('branches and tags', () => {
  test('are created from any revision, switched to, renamed and deleted', async () => {
    const repo = diverged().clone();
    const server = await serve(repo);
    expect(await server.ok('git_create_branch', { branch_name: 'a' })).toBe("Created branch 'a' from 'main'");
    expect(await server.ok('git_create_branch', { branch_name: 'b', base_branch: 'HEAD~1' })).toBe(
      "Created branch 'b' from 'HEAD~1'",
    );
    expect(repo.git('rev-parse', 'b')).toBe(repo.git('rev-parse', 'HEAD~1'));
    expect(await server.refused('git_create_branch', { branch_name: 'a' })).toContain('already exists');
    expect(await server.refused('git_create_branch', { branch_name: 'a b' })).toContain(
      'Invalid branch name',
    );

    expect(await server.ok('git_checkout', { branch_name: 'topic' })).toBe("Switched to branch 'topic'");
    expect(repo.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/topic');
    await server.ok('git_rename_branch', { branch_name: 'b', new_name: 'c' });
    expect(await server.refused('git_rename_branch', { branch_name: 'c', new_name: 'a' })).toContain(
      'exists',
    );
    await server.ok('git_delete_branch', { branch_name: 'c' });
    expect(await server.refused('git_delete_branch', { branch_name: 'a' })).toContain('"force": true');
    await server.ok('git_delete_branch', { branch_name: 'a', force: true });
    expect(await server.refused('git_delete_branch', { branch_name: 'a' })).toContain('no local branch');
    expect(repo.git('branch')).toBe('  main\n* topic');
  });

  test('checking out a tag says that HEAD is detached, and leaving says what stays behind', async () => {
    const repo = repository();
    const server = await serve(repo);
    await server.ok('git_tag', { name: 'v1', message: '# Notes' });
    expect(repo.git('tag', '-n')).toMatch(/^v1 +# Notes$/);
    expect(await server.refused('git_tag', { name: 'v1' })).toContain('already exists');
    expect(await server.ok('git_checkout', { branch_name: 'v1' })).toContain(
      `HEAD is detached at ${repo.head().slice(0, 10)} (First)`,
    );
    repo.commit('Orphan');
    expect(await server.ok('git_checkout', { branch_name: 'main' })).toMatch(
      /leaving 1 commit behind.*Orphan$/s,
    );
    await server.ok('git_tag', { name: 'v1', action: 'delete' });
    expect(repo.git('tag')).toBe('');
  });
});
