import { expect, test } from 'vitest';
import { start } from './helpers.ts';

test('the tool list is at most 18 KB', async () => {
  const { tools } = await (await start()).client.listTools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(18_000);
});
