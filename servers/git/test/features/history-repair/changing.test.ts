import { describe, expect, test } from 'vitest';
import { diverged, serve } from '../../repository.ts';

describe('branches and tags', () => {
  test('a checkout overwrites neither edits, nor ignored files, nor a file named like the branch', async () => {
    const repo = diverged();
    repo.git('checkout', '-b', 'with-env');
    repo.commit('Env', { '.env': 'committed\n' });
    repo.git('checkout', 'main');
    repo.write({ 'a.txt': 'edited\n', '.env': 'mine\n', '.git/info/exclude': '.env\n' });
    const server = await serve(repo);
    expect(await server.refused('git_checkout', { branch_name: 'topic' })).toContain('git_stash');
    await server.refused('git_checkout', { branch_name: 'with-env' });
    await server.refused('git_checkout', { branch_name: 'a.txt' });
    await server.refused('git_checkout', { branch_name: '.' });
    expect([repo.read('a.txt'), repo.read('.env')]).toEqual(['edited\n', 'mine\n']);
  });
});
