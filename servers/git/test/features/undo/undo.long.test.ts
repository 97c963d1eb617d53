import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { needs } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { LAST, plant } from '../../helpers/undo.ts';
import { diverged, emptyRepository, repository, serve } from '../../repository.ts';
import { stateOf } from '../../state.ts';

test('the first commit can be undone, and a file too large to save is not discarded', async () => {
  const repo = emptyRepository();
  repo.write({ big: 'small' });
  repo.git('add', '.');
  const server = await serve(repo);
  const before = stateOf(repo);
  await server.ok('git_commit', { message: 'First' });
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(before);
  repo.commit('Again');
  truncateSync(join(repo.path, 'big'), 2 ** 28 + 1);
  expect(await server.refused('git_reset', { mode: 'hard' })).toContain('256 MiB');
});

test.each([1, 2])('a step in format %i is undone, and one in a later format is refused', async (version) => {
  const repo = emptyRepository();
  const date = { GIT_AUTHOR_DATE: '1700000000 +0000', GIT_COMMITTER_DATE: '1700000000 +0000' };
  repo.commit('First', { 'a.txt': 'one\n' }, date);
  for (const input of ['staged\n', 'edited\n']) repo.run(['hash-object', '-w', '--stdin'], { input });
  const fixture = readFileSync(new URL(`fixtures/undo-step-${version}.txt`, import.meta.url), 'utf8');
  plant(repo, 0, fixture);
  const server = await serve(repo);
  await server.ok(...LAST);
  expect([repo.git('show', ':a.txt'), repo.read('a.txt')]).toEqual(['staged', 'edited\n']);
  plant(repo, 0, fixture.replace(`"version":${version}`, '"version":3'));
  expect(await server.refused(...LAST)).toContain('newer version');
});

test('staging an empty file that was only intended is undone', async () => {
  const repo = repository();
  repo.write({ empty: '' });
  repo.git('add', '--intent-to-add', 'empty');
  const server = await serve(repo);
  await server.ok('git_add', { files: ['empty'] });
  await server.ok(...LAST);
  expect(repo.git('status', '--porcelain')).toBe(' A empty');
});

test('each signed-in user undoes only their own steps', async () => {
  const repo = repository();
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const issuer = createServer((request, response) => {
    const keys = { keys: [publicKey.export({ format: 'jwk' })] };
    response.end(JSON.stringify(request.url === '/keys' ? keys : { issuer: url, jwks_uri: `${url}/keys` }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => issuer.close());
  await once(issuer, 'listening');
  const url = `http://127.0.0.1:${issuer.address().port}`;
  const signIn = (sub) => {
    const claims = {
      iss: url,
      aud: 'api',
      sub,
      scope: 'mcp:write',
      exp: Math.floor(Date.now() / 1000) + 600,
    };
    const signed = [{ alg: 'RS256' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const token = `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
    return serve(repo, { transport: 'http', token, args: ['--auth-issuer', url, '--auth-audience', 'api'] });
  };
  const [ann, bob] = await Promise.all(['ann', 'bob'].map(signIn));
  await bob.ok('git_create_branch', { branch_name: 'bob' });
  await ann.ok('git_commit', { message: 'By Ann', amend: true });
  await bob.ok(...LAST);
  await bob.refused(...LAST);
  await bob.refused('git_undo', { id: (await ann.ok('git_undo')).split(' ')[0] });
  expect([repo.git('log', '--format=%s'), repo.git('branch')]).toEqual(['By Ann', '* main']);
});

test('an undo of a checkout of the previous branch keeps that branch', async () => {
  const repo = diverged();
  const before = stateOf(repo);
  const server = await serve(repo);
  await server.ok('git_checkout', { branch_name: '@{-1}' });
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(before);
});

test('an everyday change starts at most five processes', async () => {
  needs('POSIX signals');
  const repo = diverged();
  const trace = join(repo.path, '.git/started');
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const spy = repo.script('.git/bin/git', `echo >> '${trace}'; exec '${real}' "$@"`);
  const server = await serve(repo, { env: { PATH: `${dirname(spy)}:${process.env.PATH}` } });
  await server.ok('git_create_branch', { branch_name: 'first' });
  repo.write({ 'b.txt': 'b\n' });
  const counts = [];
  for (const call of [
    ['git_create_branch', { branch_name: 'second' }],
    ['git_checkout', { branch_name: 'topic' }],
    ['git_add', { files: ['b.txt'] }],
    ['git_reset'],
    ['git_add', { files: ['.'] }],
    ['git_commit', { message: 'B' }],
  ]) {
    truncateSync(trace);
    await server.ok(...call);
    counts.push(readFileSync(trace).length);
  }
  expect(counts).toEqual([2, 5, 5, 3, 5, 4]);
});

test('unstaging everything is undone and redone', async () => {
  const repo = repository();
  repo.write({ 'a.txt': 'staged\n', 'new.txt': 'new\n' });
  repo.git('add', '.');
  const server = await serve(repo);
  const before = stateOf(repo);
  await server.ok('git_reset');
  const after = stateOf(repo);
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(before);
  await server.ok('git_undo', { id: (await server.ok('git_undo')).split(' ')[0] });
  expect(stateOf(repo)).toEqual(after);
});
