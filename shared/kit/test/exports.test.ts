import { expect, test } from 'vitest';

// Forks import these, so a name may be added but never taken away.
test('the exports are those in the snapshot', async () => {
  const entries = {
    '.': await import('../src/index.ts'),
    './client': await import('../src/client/index.ts'),
    './extend': await import('../src/extend.ts'),
    './testing': await import('../src/testing/index.ts'),
  };
  const lines = Object.entries(entries).flatMap(([entry, module]) =>
    Object.keys(module).map((name) => `${entry} ${name}\n`),
  );
  await expect(lines.sort().join('')).toMatchFileSnapshot('exports.txt');
});
