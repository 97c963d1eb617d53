import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

test('a subscription follows the path when a directory above it is replaced', async () => {
  const server = await start({ 'o/f': 'one' });
  await server.subscribe(pathToFileURL(server.at('o/f')).href);
  renameSync(server.at('o'), server.at('old'));
  mkdirSync(server.at('o'));
  writeFileSync(server.at('o/f'), 'two');
  for (const text of ['three', 'four']) {
    await expect.poll(() => server.updates.length, { timeout: 10_000 }).toBeGreaterThan(0);
    await sleep(300);
    server.updates.length = 0;
    writeFileSync(server.at('o/f'), text);
  }
});
