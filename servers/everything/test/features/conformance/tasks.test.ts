import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { open } from '../../helpers/tasks.ts';
import { BUNDLE, listen, RawHttp } from '../../start.ts';

describe('2025-11-25', () => {
  test('status messages and notifications, lists in pages, and cancelling', async () => {
    const raw = await open(['--page-size', '2']);
    const { taskId } = await raw.begin('simulate-research-query', { topic: 'a', stageMs: 60_000 });
    const statuses = () =>
      raw.messages
        .filter(({ method }) => method === 'notifications/tasks/status')
        .map(({ params }) => params);
    await expect
      .poll(statuses)
      .toMatchObject([{ taskId, status: 'working', statusMessage: 'Gathering sources...' }]);
    for (const _ of [1, 2]) await raw.begin('slow_compute', { seconds: 60 });
    const first = (await raw.request('tasks/list')).result;
    const second = (await raw.request('tasks/list', { cursor: first.nextCursor })).result;
    expect([first.tasks.length, second.tasks.length, second.nextCursor]).toEqual([2, 1, undefined]);

    const waiting = raw.send('tasks/result', { taskId });
    expect((await raw.request('tasks/cancel', { taskId })).result.status).toBe('cancelled');
    expect((await raw.replyTo(waiting)).error.message).toContain('cancelled');
    expect((await raw.request('tasks/cancel', { taskId })).error.code).toBe(-32602);
    expect(await raw.process.stop()).toBe(0);
  });

  test('failures, expiry and the wrong kind of call', async () => {
    const raw = await open();
    const resultOf = async (name) => raw.request('tasks/result', { taskId: (await raw.begin(name)).taskId });
    expect((await resultOf('protocol_error_job')).error.code).toBe(-32603);
    expect((await resultOf('confirm_delete')).error.message).toContain('did not declare elicitation');
    expect((await resultOf('failing_job')).result.isError).toBe(true);
    expect((await raw.request('tasks/list')).result.tasks.map(({ status }) => status)).toEqual([
      'failed',
      'failed',
      'failed',
    ]);

    const { taskId } = await raw.begin('slow_compute', { seconds: 60 }, { ttl: 50 });
    await expect.poll(async () => (await raw.request('tasks/get', { taskId })).error?.code).toBe(-32602);
    expect((await raw.request('tools/call', { name: 'failing_job' })).error.code).toBe(-32601);
    expect((await raw.request('tools/call', { name: 'get-tiny-image', task: {} })).error.code).toBe(-32601);
  });

  test("a session cannot see another's task", async () => {
    const { url } = await listen();
    const [mine, other] = [await new RawHttp(url).open(), await new RawHttp(url).open()];
    const { taskId } = (await mine.request('tools/call', { name: 'slow_compute', task: {} })).result.task;
    expect((await other.request('tasks/get', { taskId })).error.code).toBe(-32602);
    expect((await other.request('tasks/list')).result.tasks).toEqual([]);
  });
});

test('2026-07-28: a task that needs what the client lacks fails with -32021', async () => {
  const raw = new RawClient(BUNDLE);
  await raw.open('modern', { capabilities: { extensions: { 'io.modelcontextprotocol/tasks': {} } } });
  const { taskId } = (await raw.request('tools/call', { name: 'confirm_delete' })).result;
  await expect
    .poll(async () => (await raw.request('tasks/get', { taskId })).result.error)
    .toMatchObject({ code: -32021, data: { requiredCapabilities: { elicitation: { form: {} } } } });
});
