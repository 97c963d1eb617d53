import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/index.js';
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { bundleCommand, RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLE, listen, RawHttp, reportOf, rulesIn } from '../../start.ts';
import { only } from './run-check.ts';

/** Only the SDK's first major version has a client for the tasks of 2025-11-25. */
async function connectV1(transport, options, args = []) {
  const client = new Client({ name: 'v1', version: '1' }, options);
  await client.connect(
    transport === 'stdio'
      ? new StdioClientTransport(bundleCommand(BUNDLE, { args }))
      : new StreamableHTTPClientTransport(new URL((await listen(...args)).url)),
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

  test("the check's steps on tasks pass", async () => {
    const capabilities = { sampling: {}, tasks: { requests: { sampling: { createMessage: {} } } } };
    const options = { capabilities, taskStore: new InMemoryTaskStore() };
    const client = await connectV1(transport, options, only('task-2025', 'client-task'));
    client.setRequestHandler(CreateMessageRequestSchema, async (_request, { taskStore }) => {
      const task = await taskStore.createTask({ pollInterval: 20 });
      const message = { role: 'assistant', model: 'none', content: { type: 'text', text: 'Yes.' } };
      await taskStore.storeTaskResult(task.taskId, 'completed', message);
      return { task };
    });
    const next = async (answer) =>
      (await client.callTool({ name: 'next-check-step', arguments: answer })).structuredContent;
    let step = await next({ features: ['tasks'] });
    while (!step.done) {
      const { task, ...call } = step.params;
      let last;
      for await (last of client.experimental.tasks.callToolStream(call, undefined, { task }));
      step = await next({ step: step.step, result: JSON.stringify(last.result), error: last.error?.message });
    }
    expect(step).toMatchObject({
      verdict: 'passed',
      scorecard: expect.stringMatching(/passed +task-2025.*\n +passed +client-task/),
    });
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
