import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp, start } from './start.ts';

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

  test('are refused to a client that did not declare tasks', async () => {
    const stdio = new RawClient(BUNDLE);
    await stdio.open('modern');
    for (const raw of [stdio, new RawHttp((await listen()).url, 'modern')]) {
      const { error } = await raw.request('subscriptions/listen', { notifications: { taskIds: ['a'] } });
      expect(error).toMatchObject({ code: -32021, data: { requiredCapabilities: TASKS } });
    }
  });
});

test("the SDK's skills client verifies every file of every skill", async () => {
  const skills = new SkillsClient((await start({ era: 'modern' })).client);
  const listed = (await skills.list()).skills;
  expect(listed.map(({ frontmatter }) => frontmatter.name)).toEqual(['add-numbers', 'forecast']);
  for (const skill of listed) {
    expect((await skills.get(skill.uri)).skill).toEqual(skill);
    for (const { uri } of skill.resources) expect((await skills.read(skill, uri)).verified).toBe(true);
  }
  await expect(skills.get('skill://none/SKILL.md')).rejects.toMatchObject({ code: -32602 });
});
