import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diverged, repository, serve } from './repository.ts';

describe('git_add and git_reset', () => {
  test('stage what git would, list it, and unstage it', async () => {
    const repo = repository({ 'a.txt': 'a\n', 'gone.txt': 'gone\n', '.gitignore': '*.log\n' });
    repo.write({ 'a.txt': 'b\n', 'src/new.txt': 'new\n', 'x.log': '' });
    rmSync(join(repo.path, 'gone.txt'));
    const server = await serve(repo);
    expect(await server.ok('git_add', { files: ['.'] })).toBe(
      'Files staged successfully\n\tmodified:   a.txt\n\tdeleted:    gone.txt\n\tnew file:   src/new.txt',
    );
    expect(await server.ok('git_reset', { paths: ['src'] })).toBe('Unstaged:\n\tnew file:   src/new.txt');
    expect(await server.ok('git_reset')).toBe('All staged changes reset');
    expect(repo.git('diff', '--cached')).toBe('');
    expect(repo.read('a.txt')).toBe('b\n');

    expect(await server.ok('git_add', { files: ['.gitignore'] })).toContain('add nothing');
    expect(await server.refused('git_add', { files: ['*.txt'] })).toContain('Paths are literal');
    expect(await server.refused('git_add', { files: ['x.log'] })).toContain('pass force');
    expect(await server.ok('git_add', { files: [join(repo.path, 'x.log')], force: true })).toContain('x.log');
  });

  test('find a file whose name only looks like the one given', async () => {
    const repo = repository();
    repo.write({ 'cafe\u0301 1\u202fPM.txt': '' });
    expect(await (await serve(repo)).ok('git_add', { files: ['café 1 PM.txt'] })).toContain(
      'cafe\u0301 1\u202fPM',
    );
  });
});

describe('git_commit', () => {
  test('refuses an empty commit or message, keeps a message as text, and amends', async () => {
    const repo = repository();
    const server = await serve(repo);
    expect(await server.refused('git_commit', { message: 'Nothing' })).toContain('Nothing is staged');
    repo.write({ 'a.txt': 'b\n', 'b.txt': 'b\n' });
    expect(await server.refused('git_commit', { message: 'Nothing' })).toContain('Nothing is staged');
    repo.git('add', 'a.txt');
    expect(await server.refused('git_commit', { message: ' \n' })).toContain('empty');

    const message = '--amend $(id) "é"\n\n#12 stays';
    expect(await server.ok('git_commit', { message })).toBe(
      `Changes committed successfully with hash ${repo.head()}`,
    );
    const replaced = repo.head();
    repo.git('add', 'b.txt');
    const { content } = await server.call('git_commit', { amend: true });
    expect(content[1].text).toContain(`It replaces ${replaced.slice(0, 10)}`);
    expect(repo.git('log', '-1', '--format=%B').trimEnd()).toBe(message);
    await server.ok('git_commit', { amend: true, message: 'Better' });
    expect(repo.git('log', '--format=%s %an')).toBe('Better Ada\nFirst Ada');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('runs hooks in an ordinary environment, and reports what they say', async () => {
    const repo = repository();
    repo.write({ 'a.txt': 'b\n' });
    repo.git('add', '.');
    const server = await serve(repo);
    repo.script(
      '.git/hooks/pre-commit',
      `printf '\\033[31mlint:\\033[0m '; git diff --cached --name-only -- '*.txt'; exit 1`,
    );
    expect(await server.refused('git_commit', { message: 'Try' })).toContain('lint: a.txt');
    repo.script('.git/hooks/pre-commit', 'exit 1');
    expect(await server.refused('git_commit', { message: 'Try' })).toContain('a hook may have refused');
    repo.script('.git/hooks/pre-commit', 'exit 0');
    repo.script('.git/hooks/commit-msg', 'echo "Checked: yes" >> "$1"');
    await server.ok('git_commit', { message: 'Try' });
    expect(repo.git('log', '-1', '--format=%B')).toContain('Checked: yes');
  });

  test('signs when the config says so, or fails clearly', async () => {
    const repo = repository();
    repo.write({ 'a.txt': 'b\n' });
    repo.git('add', '.');
    repo.git('config', 'commit.gpgsign', 'true');
    repo.git('config', 'gpg.program', repo.script('.git/signer', 'exit 2'));
    const server = await serve(repo);
    expect(await server.refused('git_commit', { message: 'Signed' })).toContain('signing key');
    const signature = '-----BEGIN PGP SIGNATURE-----';
    repo.script(
      '.git/signer',
      `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo '${signature}'`,
    );
    await server.ok('git_commit', { message: 'Signed' });
    expect(repo.git('cat-file', 'commit', 'HEAD')).toContain(`gpgsig ${signature}`);
  });

  test('says so when git has no identity', async () => {
    const repo = repository();
    repo.git('config', 'user.useConfigOnly', 'true');
    const server = await serve(repo, {
      env: { GIT_AUTHOR_EMAIL: undefined, GIT_COMMITTER_EMAIL: undefined },
    });
    expect(await server.refused('git_commit', { amend: true })).toContain('Ask the user to set user.name');
  });
});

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
