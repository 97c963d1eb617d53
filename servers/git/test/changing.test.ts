import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repository, serve } from './repository.ts';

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
