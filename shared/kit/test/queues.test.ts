import { expect, test } from 'vitest';
import { Queues } from '../src/index.ts';

test('work under one key waits its turn, also after a failure, and other keys do not', async () => {
  const queues = new Queues();
  const done = [];
  let fail;
  const first = queues.run(
    'a',
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
  );
  void queues.run('a', async () => done.push('second'));
  await queues.run('b', async () => done.push('other'));
  expect(done).toEqual(['other']);

  fail(new Error('first'));
  await expect(first).rejects.toThrow('first');
  await queues.settled('a');
  expect(done).toEqual(['other', 'second']);
  expect(queues.settled('a')).toBeUndefined();
});
