import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { repository, serve } from './repository.ts';

describe('parallel work', () => {
  test('writes from two servers, among reads, all land', async () => {
    const repo = repository();
    const names = Array.from({ length: 30 }, (_, index) => `file-${10 + index}`);
    repo.write(Object.fromEntries(names.map((name) => [name, name])));
    const servers = [await serve(repo), await serve(repo)];
    await Promise.all(
      names.flatMap((name, index) => [
        servers[index % 2].ok('git_add', { files: [name] }),
        servers[0].ok(index % 2 ? 'git_status' : 'git_diff_unstaged'),
      ]),
    );
    expect(repo.git('diff', '--cached', '--name-only').split('\n')).toEqual(names);
  });

  test('writes sent together run in the order sent, from the first call on', async () => {
    const repo = repository();
    const names = ['b', 'c', 'd', 'e', 'f'];
    repo.write(Object.fromEntries(names.map((name) => [name, name])));
    const server = await serve(repo);
    await Promise.all(
      names.flatMap((name) => [
        server.ok('git_add', { files: [name] }),
        server.ok('git_commit', { message: name }),
      ]),
    );
    expect(repo.git('log', '--reverse', '--format=%s')).toBe(['First', ...names].join('\n'));
  });

  test("a write waits for another git's lock", async () => {
    const repo = repository();
    repo.write({ '.git/index.lock': '', 'b.txt': '' });
    const server = await serve(repo);
    const adding = server.ok('git_add', { files: ['b.txt'] });
    await server.ok('git_status');
    rmSync(join(repo.path, '.git/index.lock'));
    expect(await adding).toContain('b.txt');
  });

  test('a slow hook reports progress, and cancelling ends git and the hook and frees the lock', async () => {
    needs('POSIX signals');
    const repo = repository();
    repo.script('.git/hooks/pre-commit', 'echo $$ $PPID > .git/pids; exec sleep 60');
    const server = await serve(repo);
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => repo.has('.git/pids') && cancel.abort() };
    await expect(server.call('git_commit', { amend: true, message: 'Never' }, options)).rejects.toThrow();
    await expect.poll(() => repo.read('.git/pids').trim().split(' ').filter(isRunning)).toEqual([]);
    repo.write({ 'b.txt': '' });
    await server.ok('git_add', { files: ['b.txt'] });
    expect(repo.git('log', '--format=%s')).toBe('First');
  });

  test('a slow read holds up no other call, and ends when it is cancelled', async () => {
    needs('POSIX signals');
    const repo = repository();
    const filter = repo.script(
      '.git/filter',
      'echo $$ $PPID > .git/new; mv .git/new .git/pids; exec sleep 60',
    );
    repo.write({ '.git/info/attributes': 'a.txt filter=slow\n', 'a.txt': 'changed\n' });
    const HOME = temporaryDirectory({ '.gitconfig': `[filter "slow"]\nclean = '${filter}'\n` });
    const server = await serve(repo, { env: { HOME } });
    const cancel = new AbortController();
    const diff = server.call('git_diff_unstaged', {}, { signal: cancel.signal });
    await expect.poll(() => repo.has('.git/pids')).toBe(true);
    await server.ok('git_log');
    cancel.abort();
    await expect(diff).rejects.toThrow();
    await expect.poll(() => repo.read('.git/pids').trim().split(' ').filter(isRunning)).toEqual([]);
  });
});

/** An ended process that nobody has collected yet does not count. */
function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).trim().startsWith('Z');
  } catch (error) {
    if (error.code === 'ENOENT') throw error;
    return false;
  }
}
