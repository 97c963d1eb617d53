import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_TASKS, TaskStore } from '../../../src/features/tasks/task-store.ts';
import { open } from '../../helpers/tasks.ts';
import { BUNDLE } from '../../start.ts';

describe('2025-11-25', () => {
  test('a revision without tasks simply runs the tool', async () => {
    const raw = await open([], '2025-06-18');
    const { result } = await raw.request('tools/call', {
      name: 'simulate-research-query',
      arguments: { topic: 'a', stageMs: 0 },
    });
    expect(result.content[0].text).toMatch(/^# Research Report: a\n/);
  });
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
