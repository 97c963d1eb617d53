import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { numbered, REMOTE, repository, serve } from '../../repository.ts';

test('the conflict view shows only the regions, and explains deleted and binary sides', async () => {
  const files = (word) => ({
    long: numbered(500).replaceAll('00\n', `00 ${word}\n`),
    image: `\0${word}`,
    gone: `${word}\n`,
  });
  const repo = repository(files('base'));
  repo.git('checkout', '-b', 'topic');
  repo.commit('Theirs', files('theirs'));
  repo.git('checkout', 'main');
  repo.write(files('ours'));
  repo.git('rm', '--force', 'gone');
  repo.commit('Ours');
  const server = await serve(repo, { args: ['--max-result-chars', '700'] });
  await server.refused('git_merge', { revision: 'topic' });
  const long = (await server.pages('git_show_conflict', { path: 'long' })).map(({ body }) => body).join('\n');
  expect(long.match(/^line \d00 base$/gm)).toHaveLength(5);
  expect(long).not.toContain('line 50\n');
  expect(await server.ok('git_show_conflict', { path: 'gone' })).toMatch(
    /ours: no such file.*base\n=======\ntheirs\n/s,
  );
  expect(await server.ok('git_show_conflict', { path: 'image' })).toContain('binary');
  expect(await server.ok('git_show_file', { path: 'gone', revision: ':3' })).toBe('theirs\n');
  expect(await server.refused('git_show_conflict', { path: 'other' })).toContain(
    'These are:\n\tgone\n\timage\n\tlong',
  );
});

describe('remotes', () => {
  test('a remote that wants a password fails at once, and credentials are never shown', async () => {
    const host = createServer((_, response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    );
    await once(host.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => host.close());
    const address = `127.0.0.1:${host.address().port}/x.git`;
    const repo = repository();
    repo.git('remote', 'add', 'origin', `http://${address}`);
    repo.git('remote', 'add', 'password', `http://ada:s3cret@${address}`);
    repo.git('remote', 'add', 'token', `http://s3cret@${address}`);
    const askpass = repo.script('.git/askpass', 'touch asked; sleep 60');
    repo.git('config', 'core.askPass', askpass);
    const server = await serve(repo, { ...REMOTE, env: { GIT_ASKPASS: askpass, SSH_ASKPASS: askpass } });
    for (const remote of ['origin', 'password', 'token']) {
      const text = await server.refused('git_fetch', { remote });
      expect(text).toContain('never prompts');
      expect(text).not.toContain('s3cret');
    }
    expect(repo.has('asked')).toBe(false);
    const listed = await server.ok('git_list', { kind: 'remotes' });
    expect(listed).toContain(`password\thttp://***@${address} (fetch)`);
    expect(listed + server.process.stderr).not.toContain('s3cret');
  });
});
