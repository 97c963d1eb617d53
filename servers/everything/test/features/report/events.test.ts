import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { read, reportOf, start } from '../../start.ts';

const WATCHED = 'test://watched-resource';

/** Events outside a call travel on a stream that the client opens a moment after it connects. */
async function startListening(mode, args = []) {
  const session = await start({ ...mode, args });
  if (mode.era === 'legacy' && mode.transport === 'http') {
    await expect.poll(async () => (await reportOf(session)).clients[0].used).toContain('notification stream');
  }
  return session;
}

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('resource updates, on demand and at intervals', async () => {
    const session = await startListening(mode);
    expect((await session.call('trigger-resource-update')).text).toContain('Subscribe first');
    await session.subscribe(WATCHED);
    await session.subscribe('demo://resource/dynamic/text/1');
    const before = (await read(session, WATCHED)).text;
    await session.call('trigger-resource-update', { uri: WATCHED });
    await expect.poll(() => session.updates).toEqual([WATCHED]);
    expect((await read(session, WATCHED)).text).not.toBe(before);

    expect((await session.call('toggle-subscriber-updates', { intervalMs: 20 })).text).toMatch(
      /^Started simulated/,
    );
    await expect.poll(() => session.updates.length).toBeGreaterThan(6);
    expect((await session.call('toggle-subscriber-updates')).text).toMatch(/^Stopped simulated/);
  });

  test('each list really changes, and says so', async () => {
    const session = await startListening(mode, ['--page-size', '3']);
    const { client } = session;
    const heard = [];
    const lists = {
      tools: async () => (await client.listTools()).tools,
      prompts: async () => (await client.listPrompts()).prompts,
      resources: async () => (await client.listResources()).resources,
    };
    if (mode.era === 'modern')
      await client.listen({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true });
    for (const [list, fetchAll] of Object.entries(lists)) {
      client.setNotificationHandler(`notifications/${list}/list_changed`, () => void heard.push(list));
      const before = await fetchAll();
      await session.call('trigger-list-change', { list });
      await expect.poll(() => heard).toContain(list);
      const added = (await fetchAll()).filter(({ name }) => !before.some((old) => old.name === name));
      expect(added.map(({ name }) => name)).toEqual([`added-${list.slice(0, -1)}`]);
    }
    expect((await session.call('added-tool')).text).toBe('The added tool was called.');
    expect((await client.getPrompt({ name: 'added-prompt' })).messages).toHaveLength(1);
    await session.call('trigger-list-change', { list: 'tools' });
    await expect(session.call('added-tool')).rejects.toThrow('not found');
  });
});

test('a client resumes the stream that the server closed', async () => {
  const session = await start({ transport: 'http' });
  expect((await session.call('trigger-stream-resumption')).text).toBe(
    'This result came on a resumed stream.',
  );
  expect((await reportOf(session)).clients[0].used).toContain('stream resumption');
});
