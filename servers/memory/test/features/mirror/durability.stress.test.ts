import { launch } from '@plumbline-mcp/kit/client';
import { bundleCommand, needs } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import {
  BUNDLE,
  entity,
  place,
  range,
  readAll,
  SAMPLE,
  start,
  toJsonl,
  withDatabase,
  withShorthands,
} from '../../helpers.ts';

const namesIn = (text) => text.split('\n').map((line) => JSON.parse(line).name);

test.each([
  ['no file', undefined, 0],
  ['a file', toJsonl({ entities: SAMPLE.entities }), 3],
])('three first starts at once on %s, with 100 writes each, lose nothing', async (_, content, imported) => {
  const home = place(content);
  const write = async (who) => {
    const memory = await start(home.options);
    await Promise.all(range(100).map((n) => memory.create(entity(`${who}-${n}`))));
    await memory.close();
    return memory.process.stderr;
  };
  const logs = await Promise.all(range(3).map(write));
  expect(logs.join('')).not.toMatch(/"level":"(warning|error)"/);
  expect(new Set(namesIn(home.text())).size).toBe(300 + imported);
  expect(home.list().filter((name) => /\.(tmp|bak)$/.test(name))).toHaveLength(content ? 1 : 0);
});

test('SIGKILL amid writes loses nothing acknowledged, and leaves no part of a call', async () => {
  const home = place();
  const acknowledged = [];
  for (const round of range(5)) {
    const memory = await start(home.options);
    const calls = range(60).map(async (n) => {
      const pair = [`${round}-${n}-a`, `${round}-${n}-b`];
      await memory.create(...pair.map((name) => entity(name, ['one', 'two'])));
      acknowledged.push(...pair);
      if (n === 3 + round * 9) memory.process.child.kill('SIGKILL');
    });
    await Promise.allSettled(calls);
    await memory.process.exited;
  }
  const memory = await start(home.options);
  const { entities } = (await readAll(memory, 'read_graph')).graph;
  const names = entities.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(acknowledged));
  expect(names.filter((name) => name.endsWith('a'))).toHaveLength(names.length / 2);
  expect(entities.every(({ observations }) => observations.length === 2)).toBe(true);
  await memory.close();
  expect(namesIn(home.text())).toEqual(names);
  expect(withDatabase(home.database, (db) => db.value('PRAGMA integrity_check'))).toBe('ok');
});

test('SIGKILL while the file is being rewritten leaves the old file or the new', async () => {
  const before = toJsonl({ entities: range(8000).map((n) => entity(`e${n}`, ['fact'])) });
  const home = place(before);
  const memory = await start(home.options);
  await memory.create(entity('Last'));
  const hasBegun = () => home.list().some((name) => name.endsWith('.tmp')) || home.text() !== before;
  await expect.poll(hasBegun, { interval: 2 }).toBe(true);
  await memory.process.stop('SIGKILL');
  const after = `${before}\n${toJsonl({ entities: [entity('Last')] })}`;
  expect([before, after].includes(home.text())).toBe(true);
  await (await start(home.options)).close();
  expect(home.text() === after).toBe(true);
});

// A limit on file size stands in for a full disk, since it needs no privileges. Windows has none.
test('a full disk refuses a write clearly, and loses nothing acknowledged', async () => {
  needs('POSIX programs');
  const home = place();
  const { command, args, ...rest } = bundleCommand(BUNDLE, home.options);
  const limited = ['-c', 'ulimit -f 2000 && exec "$@"', 'sh', command, ...args];
  const memory = withShorthands(await launch({ ...rest, command: '/bin/sh', args: limited }));
  onTestFinished(() => memory.close());
  const [acknowledged, refusals] = [[], []];
  for (let n = 0; n < 500 && refusals.length < 3; n++) {
    const reply = await memory.call('create_entities', {
      entities: [entity(`e${n}`, [`${n} `.repeat(5000)])],
    });
    if (reply.isError) refusals.push(reply.text);
    else acknowledged.push(`e${n}`);
  }
  expect(refusals).toEqual(range(3).map(() => expect.stringMatching(/disk .* is full.*Nothing was changed/)));
  expect(acknowledged).not.toHaveLength(0);
  const namesOf = async (server) =>
    (await readAll(server, 'read_graph')).graph.entities.map(({ name }) => name);
  expect(await namesOf(memory)).toEqual(acknowledged);
  await memory.close();

  const roomy = await start(home.options);
  await roomy.create(entity('after'));
  expect(await namesOf(roomy)).toEqual([...acknowledged, 'after']);
  await roomy.close();
  expect(namesIn(home.text())).toEqual([...acknowledged, 'after']);
});
