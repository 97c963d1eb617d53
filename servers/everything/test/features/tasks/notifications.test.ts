import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp } from '../../start.ts';

const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } };

describe('notifications/tasks', () => {
  test('are refused to a client that did not declare tasks', async () => {
    const stdio = new RawClient(BUNDLE);
    await stdio.open('modern');
    for (const raw of [stdio, new RawHttp((await listen()).url, 'modern')]) {
      const { error } = await raw.request('subscriptions/listen', { notifications: { taskIds: ['a'] } });
      expect(error).toMatchObject({ code: -32021, data: { requiredCapabilities: TASKS } });
    }
  });
});
