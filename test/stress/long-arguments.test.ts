import { describe } from 'vitest';
import { catalogueOf, SERVERS } from '../contract/servers.ts';
import { CAPPED } from './gauges.ts';
import { IS_FULL, report, test } from './run.ts';
import { sceneOf } from './scenes.ts';
import { startSubject } from './subject.ts';

// At this length, work that grows with the square of an argument is a hang, and a note on each item is a crash.
const LENGTH = 900_000;

/** Runs of one thing make a careless regular expression backtrack. The letters at the ends defeat trimming. */
const TEXTS = (IS_FULL ? ['a', ' ', '\n', '/', '1', '.-', 'a ', '\u0301', '{', '`'] : [' ']).map(
  (unit) => `a${unit.repeat(LENGTH / unit.length)}z`,
);

/** Copies of `value` in which one text or list, at any depth, is far too long. */
function* lengthened(schema, value, pinned) {
  if (schema.type === 'string' && !schema.enum) yield* TEXTS;
  if (schema.type === 'array') {
    yield Array(LENGTH).fill(0);
    for (const item of lengthened(schema.items, value?.[0], pinned)) yield [item];
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (name in pinned) continue;
    for (const long of lengthened(field, value?.[name], pinned)) yield { ...value, [name]: long };
  }
}

describe.each(SERVERS.filter(({ name }) => IS_FULL || name === 'filesystem'))('$name', (server) => {
  test('survives a very long value in each argument, under a memory cap', async () => {
    const scene = await sceneOf(server);
    const subject = await startSubject(server.bundle, { ...scene, env: { ...scene.env, ...CAPPED } });
    const untried = new Map((await catalogueOf(subject.client)).tools.map((tool) => [tool.name, tool]));
    for (const [name, args] of scene.calls) {
      for (const long of lengthened(untried.get(name)?.inputSchema ?? {}, args, scene.pinned)) {
        await subject.attempt('callTool', { name, arguments: long });
      }
      untried.delete(name);
      await subject.attempt('callTool', { name, arguments: args });
    }
    report(`long arguments: ${server.name}: ${subject.counts.requests} calls`);
    await subject.expectSound();
  });
});
