import { expect, test } from 'vitest';
import { wordsOf } from '../src/domain/text/words.ts';
import { evaluate, LAYOUTS } from './evaluation.ts';
import { entity, range, relation, SAMPLE, start, startWith } from './helpers.ts';

const recalled = async (memory, query, limit = 10) =>
  (await memory.ask('recall', { query, limit })).facts.map(({ observation }) => observation);

test.each(Object.entries(LAYOUTS))(
  'recall@10 on a model-labelled conversation, with %s',
  async (_, entityOf) => {
    const memory = await start();
    expect(await evaluate((tool, args) => memory.call(tool, args), entityOf, 10)).toBeGreaterThanOrEqual(
      0.68,
    );
  },
);

test('a question gets single facts, best first, and the relations that it asks about', async () => {
  const memory = await startWith(SAMPLE);
  expect((await memory.ask('recall', { query: 'Does Maya have any allergies?', limit: 1 })).facts).toEqual([
    {
      entityName: 'Maya_Okafor',
      observation: 'Allergic to peanuts',
      score: expect.any(Number),
      createdAt: expect.any(String),
    },
  ]);
  expect((await memory.ask('recall', { query: 'Where does Maya work?' })).relations[0]).toEqual(
    SAMPLE.relations[0],
  );
  for (const query of ['zeppelins?', 'what is it', '']) {
    expect(await memory.ask('recall', { query })).toEqual({
      facts: [],
      relations: [],
      notice: expect.stringContaining('No fact'),
    });
  }
});

test('a fact is found through a related entity', async () => {
  const others = range(300).map((n) => entity(`Person ${n}`, [`Lives in Town${n}`]));
  const memory = await startWith({
    entities: [entity('Ada', ['Keeps bees', 'Lives in Porto']), entity('Maya', ['Plays cello']), ...others],
    relations: [relation('Ada', 'sister_of', 'Maya')],
  });
  expect(await recalled(memory, "Where does Maya's sister live?", 2)).toContain('Lives in Porto');
});

test('the speaker and the date choose between like facts', async () => {
  const lines = [
    '2023-05-08 Ann: I went hiking',
    '2023-05-08 Bo: I went hiking',
    '2023-06-20 Ann: I went hiking',
  ];
  const memory = await startWith({ entities: lines.map((line, n) => entity(`Day ${n}x`, [line])) });
  expect(await recalled(memory, 'Where did Ann go on May 8th?', 1)).toEqual([lines[0]]);
  expect(await recalled(memory, 'Does Bo hike?', 1)).toEqual([lines[1]]);
  expect(await recalled(memory, 'What did Ann do in June?', 1)).toEqual([lines[2]]);
});

// The stored index holds these words, so a difference here needs a migration.
test.each([
  ["The children didn't go running at Zoë's", 'child go run zoe'],
  ['Straße, Łódź, ＡＢＣ', 'strass lodz abc'],
  ['2023-05-08T13:56, the 3rd of Sept', '8 may 2023 13h56 3 septemb'],
  ['住在北京abc', '住在 在北 北京 abc'],
])('the words of %s', (text, words) => {
  expect(wordsOf(text).join(' ')).toBe(words);
});
