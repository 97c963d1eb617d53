import { describe, expect, test } from 'vitest';
import { entity, SAMPLE, startWith } from '../../helpers.ts';

const found = (memory, query, args = {}) => memory.names('search_nodes', { query, ...args });

describe('search_nodes', () => {
  test('query syntax is only text', async () => {
    const memory = await startWith(SAMPLE);
    for (const query of [
      '"peanuts',
      'peanuts*',
      '-peanuts',
      'peanuts AND',
      'NEAR(peanuts',
      'text:peanuts',
      '%peanuts\0',
    ]) {
      expect(await found(memory, query), query).toEqual(['Maya_Okafor']);
      expect((await memory.ask('recall', { query })).facts[0].observation).toBe('Allergic to peanuts');
    }
    for (const query of ['"', '*', '%', '"""', '\0\0\0', 'OR NOT'])
      expect(await found(memory, query)).toEqual([]);
  });

  test('finds one or two characters, Chinese and Japanese', async () => {
    const memory = await startWith({
      entities: [
        entity('王伟', ['住在北京', '对花生过敏']),
        entity('佐藤', ['東京でラーメンを食べた']),
        entity('Qi', ['C#']),
      ],
    });
    for (const query of ['王', '北京', '花生过敏', '北京 花生'])
      expect(await found(memory, query)).toEqual(['王伟']);
    for (const query of ['東', 'ラーメン']) expect(await found(memory, query)).toEqual(['佐藤']);
    for (const query of ['q', 'c#', '#']) expect(await found(memory, query)).toEqual(['Qi']);
    expect((await memory.ask('recall', { query: '王伟对什么过敏？' })).facts[0].observation).toBe(
      '对花生过敏',
    );
  });
});
