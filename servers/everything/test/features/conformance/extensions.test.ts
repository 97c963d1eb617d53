import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp } from '../../start.ts';

const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } };
const SUBSCRIPTION = 'io.modelcontextprotocol/subscriptionId';
const WAIT = { name: 'slow_compute', arguments: { seconds: 600 } };

describe('notifications/tasks', () => {
  test('on stdio, beside other events, until the listen is cancelled', async () => {
    const raw = new RawClient(BUNDLE);
    await raw.open('modern', { capabilities: { ...TASKS, elicitation: {} } });
    const { taskId } = (
      await raw.request('tools/call', { name: 'confirm_delete', arguments: { filename: 'a' } })
    ).result;
    const id = raw.send('subscriptions/listen', {
      notifications: { taskIds: [taskId, 'unknown'], toolsListChanged: true },
    });
    const heard = () => raw.messages.filter(({ params }) => params?._meta?.[SUBSCRIPTION] === id);
    await expect.poll(() => heard().at(-1)?.params.status).toBe('input_required');
    expect(heard()[0].params.notifications).toEqual({ taskIds: [taskId], toolsListChanged: true });
    const { _meta, ...state } = heard().at(-1).params;
    expect((await raw.request('tasks/get', { taskId })).result).toMatchObject(state);

    await raw.request('tools/call', { name: 'trigger-list-change', arguments: { list: 'tools' } });
    await expect.poll(() => heard().at(-1).method).toBe('notifications/tools/list_changed');
    const count = heard().length;
    raw.write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    await raw.request('tasks/cancel', { taskId });
    expect(heard()).toHaveLength(count);
  });

  test('on HTTP, on a stream that ends when its tasks are over', async () => {
    const raw = new RawHttp((await listen()).url, 'modern', TASKS);
    const { taskId } = (await raw.request('tools/call', WAIT)).result;
    const stream = await raw.send('subscriptions/listen', { notifications: { taskIds: [taskId] } });
    await raw.request('tasks/cancel', { taskId });
    expect((await stream.text()).match(/(?<=^data: ).+/gm).map((line) => JSON.parse(line))).toMatchObject([
      { params: { notifications: { taskIds: [taskId] } } },
      { method: 'notifications/tasks', params: { taskId, status: 'working', _meta: { [SUBSCRIPTION]: 2 } } },
      { method: 'notifications/tasks', params: { taskId, status: 'cancelled' } },
      { id: 2, result: {} },
    ]);
  });
});
