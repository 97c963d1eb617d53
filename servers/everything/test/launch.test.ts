import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, connectToUrl, RawClient } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { BUNDLE, listen, RawHttp, start } from './start.ts';

function spawn(args, env) {
  const process = new ServerProcess(bundleCommand(BUNDLE, { args, env }));
  onTestFinished(() => process.stop('SIGTERM'));
  return process;
}

test('the argument stdio', async () => {
  expect((await (await start({ args: ['stdio'] })).call('echo', { message: 'a' })).text).toBe('Echo: a');
});

test('the argument streamableHttp, and PORT', async () => {
  const url = await spawn(['streamableHttp'], { PORT: '0' }).url();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:(?!3001)/);
  expect((await (await connectToUrl(url)).call('echo', { message: 'a' })).text).toBe('Echo: a');
});

test('a page on loopback may call the server', async () => {
  const { url } = await listen();
  const origin = 'http://localhost:6274';
  const preflight = await fetch(url, {
    method: 'OPTIONS',
    headers: { origin, 'access-control-request-headers': 'mcp-method' },
  });
  expect(Object.fromEntries(preflight.headers)).toMatchObject({
    'access-control-allow-origin': origin,
    'access-control-allow-headers': 'mcp-method',
  });
  const { headers } = await new RawHttp(url, 'modern').request('tools/list', {}, { origin });
  expect(headers.get('access-control-expose-headers')).toContain('mcp-session-id');
});

test('a server pinned to 2026-07-28 tells an older client what it speaks', async () => {
  const { error } = await new RawClient(BUNDLE, { args: ['--protocol', '2026-07-28'] }).open('legacy');
  expect(error).toMatchObject({ code: -32022, data: { supported: ['2026-07-28'] } });
});
