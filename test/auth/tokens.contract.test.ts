import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import {
  bundleCommand,
  connect,
  connectToUrl,
  needs,
  temporaryDirectory,
  writeFiles,
} from '@plumbline-mcp/kit/testing';
import { SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundleOf, createKey, startScriptedIssuer } from './issuer.ts';

const ask = (url, token, path = '/metrics') =>
  fetch(new URL(path, url), { headers: { authorization: `Bearer ${token}` } });
const seconds = (offset) => Math.floor(Date.now() / 1000) + offset;

test('only a token that the issuer signed for this server, and that still holds, gets in', async () => {
  const issuer = await startScriptedIssuer();
  const { url, process } = await issuer.guard('time', { args: ['--log-level', 'debug'] });
  const claims = { iss: issuer.url, aud: 'api', sub: 'ann', scope: 'mcp:write', exp: seconds(60) };
  const wrong = [
    'not a token',
    await issuer.sign({ aud: 'another' }),
    await issuer.sign({ aud: undefined }),
    await issuer.sign({ iss: `${issuer.url}2` }),
    await issuer.sign({ exp: seconds(-1) }),
    await issuer.sign({ exp: undefined }),
    await issuer.sign({ nbf: seconds(300) }),
    await issuer.sign({ sub: undefined }),
    await issuer.sign({}, await createKey('first')),
    await issuer.sign({}, await createKey('unknown')),
    new UnsecuredJWT(claims).encode(),
    await new SignJWT(claims)
      .setProtectedHeader({ alg: 'HS256', kid: 'first' })
      .sign(Buffer.from(issuer.keys[0].publicJwk.n)),
  ];
  for (const [index, token] of wrong.entries()) {
    const { status, headers } = await ask(url, token);
    expect([index, status, headers.get('www-authenticate')]).toEqual([
      index,
      401,
      expect.stringContaining('error="invalid_token"'),
    ]);
    expect(process.stderr).not.toContain(token);
  }
  expect((await ask(url, await issuer.sign({ scope: 'openid' }))).status).toBe(403);
  expect(
    (await ask(url, await issuer.sign({ scope: undefined, scp: ['mcp:read'], aud: ['x', 'api'] }))).status,
  ).toBe(200);
});

test("an audience's scheme and host count in any case, and its path only as written", async () => {
  const issuer = await startScriptedIssuer();
  const audience = 'https://mcp.example/mcp';
  const { url } = await issuer.guard('time', { audience });
  const statusFor = async (aud) => (await ask(url, await issuer.sign({ aud }))).status;
  expect(await statusFor(['another', 'HTTPS://MCP.Example/mcp'])).toBe(200);
  for (const aud of ['https://mcp.example/MCP', 'https://mcp.example', [], [[audience]]]) {
    expect(await statusFor(aud)).toBe(401);
  }
});

test('a new key works without a restart, and the one it replaced stops', async () => {
  const issuer = await startScriptedIssuer();
  const { url } = await issuer.guard('time');
  const old = await issuer.sign();
  issuer.keys = [await createKey('second')];
  await expect.poll(async () => (await ask(url, await issuer.sign())).status, { interval: 200 }).toBe(200);
  expect((await ask(url, old)).status).toBe(401);
});

test('a server that starts before its issuer says so, and recovers', async () => {
  const issuer = await startScriptedIssuer();
  issuer.isDown = true;
  const args = [
    '--http',
    '--port',
    '0',
    '--auth-issuer',
    issuer.url,
    '--public-url',
    'https://mcp.example/team/mcp',
  ];
  const server = new ServerProcess(bundleCommand(bundleOf('time'), { args }));
  onTestFinished(() => server.stop('SIGTERM'));
  const url = await server.url();
  const token = await issuer.sign({ aud: 'https://mcp.example/team/mcp' });
  expect((await ask(url, token)).status).toBe(503);
  issuer.isDown = false;
  await expect.poll(async () => (await ask(url, token)).status, { interval: 200 }).toBe(200);
  const metadata = await fetch(new URL('/.well-known/oauth-protected-resource/team/mcp', url));
  expect(await metadata.json()).toMatchObject({
    resource: 'https://mcp.example/team/mcp',
    authorization_servers: [issuer.url],
  });
});

test('a stream ends with its token', async () => {
  const issuer = await startScriptedIssuer();
  const { url } = await issuer.guard('time');
  const { client } = await connectToUrl(url, {
    era: 'modern',
    token: await issuer.sign({ exp: seconds(4) }),
  });
  expect(await (await client.listen({ resourceSubscriptions: ['time://now'] })).closed).toBe('remote');
});

describe('what one subject made is not there for another', () => {
  async function annAndBob(name, options) {
    const issuer = await startScriptedIssuer();
    const ann = await issuer.guard(name, options);
    const token = await issuer.sign({ sub: 'bob' });
    return { ann, token, bob: await connectToUrl(ann.url, { ...options, token }) };
  }

  test('a session', async () => {
    const { ann, token } = await annAndBob('time');
    const headers = { authorization: `Bearer ${token}`, 'mcp-session-id': ann.client.transport.sessionId };
    expect((await fetch(ann.url, { method: 'DELETE', headers })).status).toBe(404);
    expect((await ann.call('get_current_time')).isError).toBeFalsy();
  });

  test.each(['legacy', 'modern'])('cursors and undo history (%s)', async (era) => {
    const root = temporaryDirectory({ long: 'line\n'.repeat(20_000) });
    const { ann, bob } = await annAndBob('filesystem', { era, args: [root] });
    const cursor = (await ann.call('read_text_file', { path: 'long' })).structuredContent.nextCursor;
    expect((await bob.call('read_text_file', { path: 'long', cursor })).text).toContain('Invalid cursor');
    expect((await ann.call('read_text_file', { path: 'long', cursor })).isError).toBeFalsy();
    const id = (await ann.call('delete_path', { path: 'long' })).structuredContent.changeId;
    expect((await bob.call('undo_change', { id })).text).toContain('no change');
    expect((await ann.call('undo_change', { id })).text).toContain('Undid');
  });

  test('a chain of thoughts', async () => {
    const { ann, bob } = await annAndBob('sequential-thinking', { era: 'modern' });
    const thought = { thought: 'mine', thoughtNumber: 1, totalThoughts: 1, nextThoughtNeeded: false };
    const uri = `thinking://chains/${(await ann.call('sequentialthinking', thought)).structuredContent.chainId}`;
    await expect(bob.client.readResource({ uri })).rejects.toThrow('no chain');
    expect((await ann.client.readResource({ uri })).contents[0].text).toContain('mine');
  });

  test('a task', async () => {
    const issuer = await startScriptedIssuer();
    const { url } = await issuer.guard('everything');
    async function post(sub, method, params, name) {
      const _meta = {
        'io.modelcontextprotocol/protocolVersion': '2026-07-28',
        'io.modelcontextprotocol/clientCapabilities': { extensions: { 'io.modelcontextprotocol/tasks': {} } },
      };
      const headers = {
        authorization: `Bearer ${await issuer.sign({ sub })}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': method,
        'mcp-name': name,
      };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } });
      return (await fetch(url, { method: 'POST', headers, body })).json();
    }
    const name = 'simulate-research-query';
    const { taskId } = (await post('ann', 'tools/call', { name, arguments: { topic: 'tides' } }, name))
      .result;
    expect((await post('bob', 'tasks/get', { taskId }, taskId)).error.code).toBe(-32602);
    expect((await post('ann', 'tasks/get', { taskId }, taskId)).result.taskId).toBe(taskId);
  });
});

test('the shared token is not passed on to a program that a server starts', async () => {
  const root = temporaryDirectory({ f: '' });
  for (const args of [
    ['init', '-q'],
    ['config', 'user.name', 'Test'],
    ['config', 'user.email', 'test@example.com'],
    ['add', 'f'],
  ]) {
    execFileSync('git', args, { cwd: root });
  }
  writeFiles(root, { '.git/hooks/pre-commit': '#!/bin/sh\nenv > seen\n' });
  chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);
  const token = 'a long random secret';
  const server = await connect(bundleOf('git'), {
    transport: 'http',
    token,
    env: { MCP_AUTH_TOKEN: token },
    args: ['-r', root],
  });
  await server.call('git_commit', { message: 'First' });
  expect(readFileSync(join(root, 'seen'), 'utf8')).not.toContain(token);
});

test.each(['legacy', 'modern'])(
  'on SIGTERM an open call finishes, and no new connection is taken (%s)',
  async (era) => {
    needs('POSIX signals');
    const server = await connect(bundleOf('everything'), { era, transport: 'http' });
    let stopped;
    const onprogress = () => {
      stopped ??= server.process.stop('SIGTERM');
    };
    const { text } = await server.call(
      'trigger-long-running-operation',
      { duration: 1, steps: 4 },
      { onprogress },
    );
    expect(text).toContain('completed');
    expect(await stopped).toBe(0);
    await expect(fetch(new URL('/readyz', server.url))).rejects.toThrow();
  },
);
