import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/index.js';
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { bundleCommand, RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_TASKS, TaskStore } from '../src/features/tasks/task-store.ts';
import { BUNDLE, listen, RawHttp, reportOf, rulesIn } from './start.ts';

/** Only the SDK's first major version has a client for the tasks of 2025-11-25. */
async function connectV1(transport, options) {
  const client = new Client({ name: 'v1', version: '1' }, options);
  await client.connect(
    transport === 'stdio'
      ? new StdioClientTransport(bundleCommand(BUNDLE))
      : new StreamableHTTPClientTransport(new URL((await listen()).url)),
  );
  onTestFinished(() => client.close());
  await client.listTools();
  return client;
}

describe.each(['stdio', 'http'])('2025-11-25 on %s', (transport) => {
  test('a task asks its question through tasks/result, and ends with its result', async () => {
    const client = await connectV1(transport, { capabilities: { elicitation: {} } });
    let related;
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      related = params._meta['io.modelcontextprotocol/related-task'];
      return { action: 'accept', content: { interpretation: 'snake' } };
    });
    const call = {
      name: 'simulate-research-query',
      arguments: { topic: 'Python', ambiguous: true, stageMs: 5 },
    };
    const events = [];
    for await (const event of client.experimental.tasks.callToolStream(call)) events.push(event);
    expect(events[0].task).toMatchObject({ status: 'working', ttl: 300_000, pollInterval: 1000 });
    expect(events.map(({ task }) => task?.status)).toContain('input_required');
    expect(events.at(-1).result.content[0].text).toMatch(/^# Research Report: Python \(snake\)/);
    expect(related).toEqual({ taskId: events[0].task.taskId });
    expect(rulesIn(await reportOf({ client }))).toEqual([]);
  });

  test('the client runs our questions as tasks', async () => {
    const taskStore = new InMemoryTaskStore();
    onTestFinished(() => taskStore.cleanup());
    const tasks = { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } };
    const client = await connectV1(transport, {
      capabilities: { sampling: {}, elicitation: {}, tasks },
      taskStore,
    });
    const later = (status, result) => async (_request, extra) => {
      const task = await extra.taskStore.createTask({ pollInterval: 20 });
      setTimeout(() => extra.taskStore.storeTaskResult(task.taskId, status, result), 50);
      return { task };
    };
    const text = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;

    const answer = { role: 'assistant', model: 'm', content: { type: 'text', text: 'Later.' } };
    client.setRequestHandler(CreateMessageRequestSchema, later('completed', answer));
    expect(await text('trigger-sampling-request-async', { prompt: 'When?' })).toMatch(
      /^\[COMPLETED\].*Later\./s,
    );
    client.setRequestHandler(
      ElicitRequestSchema,
      later('completed', { action: 'accept', content: { name: 'Ann' } }),
    );
    expect(await text('trigger-elicitation-request-async')).toMatch(/^\[COMPLETED\]/);
    client.setRequestHandler(ElicitRequestSchema, later('failed', {}));
    expect(await text('trigger-elicitation-request-async')).toMatch(/^\[FAILED\]/);
    expect(rulesIn(await reportOf({ client }))).toEqual([]);
  });
});

describe('2025-11-25', () => {
  async function open(args = [], revision = undefined) {
    const raw = new RawClient(BUNDLE, { args });
    await raw.open('legacy', { revision });
    const begin = async (name, args, task = {}) =>
      (await raw.request('tools/call', { name, arguments: args, task })).result.task;
    return Object.assign(raw, { begin });
  }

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

  test('a revision without tasks simply runs the tool', async () => {
    const raw = await open([], '2025-06-18');
    const { result } = await raw.request('tools/call', {
      name: 'simulate-research-query',
      arguments: { topic: 'a', stageMs: 0 },
    });
    expect(result.content[0].text).toMatch(/^# Research Report: a\n/);
  });

  test("a session cannot see another's task", async () => {
    const { url } = await listen();
    const [mine, other] = [await new RawHttp(url).open(), await new RawHttp(url).open()];
    const { taskId } = (await mine.request('tools/call', { name: 'slow_compute', task: {} })).result.task;
    expect((await other.request('tasks/get', { taskId })).error.code).toBe(-32602);
    expect((await other.request('tasks/list')).result.tasks).toEqual([]);
  });
});

test.each(['stdio', 'http'])('the 2026 extension on %s', async (transport) => {
  const capabilities = { elicitation: {}, extensions: { 'io.modelcontextprotocol/tasks': {} } };
  const raw =
    transport === 'http' ? new RawHttp((await listen()).url, 'modern', capabilities) : new RawClient(BUNDLE);
  await raw.open('modern', { capabilities });
  const call = {
    name: 'simulate-research-query',
    arguments: { topic: 'Mercury', ambiguous: true, stageMs: 5 },
  };
  const { taskId, resultType } = (await raw.request('tools/call', call)).result;
  expect(resultType).toBe('task');
  const get = async () => (await raw.request('tasks/get', { taskId })).result;
  await expect.poll(get).toMatchObject({ status: 'input_required' });

  const [key] = Object.keys((await get()).inputRequests);
  const answer = { action: 'accept', content: { interpretation: 'historical' } };
  await raw.request('tasks/update', { taskId, inputResponses: { [key]: answer } });
  await expect.poll(get).toMatchObject({ status: 'completed' });
  expect((await get()).result.content[0].text).toMatch(/^# Research Report: Mercury \(historical\)/);
  expect(
    (await raw.request('tools/call', { name: 'get-client-report' })).result.structuredContent.findingCount,
  ).toBe(0);
});

test('a full store refuses a task, until one has finished', () => {
  const store = new TaskStore();
  onTestFinished(() => store.close());
  const tasks = Array.from({ length: MAX_TASKS }, (_, index) => store.create(`${index}`));
  expect(store.create('more')).toBeUndefined();
  tasks[5].finish({ result: {} });
  expect([store.create('more')?.id, store.get('5'), store.get('0')?.status]).toEqual([
    'more',
    undefined,
    'working',
  ]);
});

test("2025-11-25: a task reports progress under its call's token", async () => {
  const raw = new RawClient(BUNDLE);
  await raw.open('legacy');
  const call = { name: 'simulate-research-query', arguments: { topic: 'a', stageMs: 0 }, task: {} };
  const { taskId } = (await raw.request('tools/call', { ...call, _meta: { progressToken: 'p' } })).result
    .task;
  await raw.request('tasks/result', { taskId });
  const _meta = { 'io.modelcontextprotocol/related-task': { taskId } };
  expect(raw.messages.filter(({ method }) => method === 'notifications/progress')).toMatchObject(
    [0, 1, 2, 3].map((progress) => ({ params: { progressToken: 'p', progress, _meta } })),
  );
});

test('2026-07-28: a task that needs what the client lacks fails with -32021', async () => {
  const raw = new RawClient(BUNDLE);
  await raw.open('modern', { capabilities: { extensions: { 'io.modelcontextprotocol/tasks': {} } } });
  const { taskId } = (await raw.request('tools/call', { name: 'confirm_delete' })).result;
  await expect
    .poll(async () => (await raw.request('tasks/get', { taskId })).result.error)
    .toMatchObject({ code: -32021, data: { requiredCapabilities: { elicitation: { form: {} } } } });
});
