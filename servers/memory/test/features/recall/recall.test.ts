import { expect, test } from 'vitest';
import { wordsOf } from '../../../src/domain/text/words.ts';
import { entity, range, relation, SAMPLE, start, startWith } from '../../helpers.ts';
import { evaluate, FACT_LISTS, LAYOUTS, shareAnswered } from './evaluation.ts';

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
  expect((await memory.ask('recall', { query: 'Where does Maya work?' })).relations[0]).toMatchObject(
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

test.each([
  ['English', 0.5],
  ['German', 0.65],
  ['Spanish', 0.8],
  ['Chinese', 0.7],
])('answers in the first ten, on a model-labelled list of facts in %s', async (language, share) => {
  const memory = await startWith(FACT_LISTS[language]);
  expect(
    await shareAnswered((tool, args) => memory.call(tool, args), FACT_LISTS[language], 10),
  ).toBeGreaterThanOrEqual(share);
});

test('symbols, endings, compounds and stop words of other languages', async () => {
  const facts = [
    'Writes C#',
    'Writes C++',
    'Writes C',
    'Живёт в Москве',
    'Zahlt 950 Euro Kaltmiete',
    'Die Katze ist alt',
    '养了一只猫',
  ];
  const memory = await startWith({ entities: facts.map((fact, n) => entity(`p${n}`, [fact])) });
  expect(await recalled(memory, 'Who writes C#?', 1)).toEqual(['Writes C#']);
  expect(await recalled(memory, 'Who writes C++?', 1)).toEqual(['Writes C++']);
  expect(await recalled(memory, 'Москва')).toEqual(['Живёт в Москве']);
  expect(await recalled(memory, 'Wie hoch ist die Miete?')).toEqual(['Zahlt 950 Euro Kaltmiete']);
  expect(await recalled(memory, '谁有猫？')).toEqual(['养了一只猫']);
});

const PEOPLE = {
  entities: [
    entity('Ann', [
      'Lives in Porto',
      'Allergic to peanuts',
      'Keeps bees',
      'Lives in Lisbon with two friends',
    ]),
    entity('Bo', ["Ann's neighbour", 'Met Ann at school', 'Lives in Oslo'], 'colleague'),
    entity('user', ['Prefers short answers']),
  ],
};

test('her own facts come first, the current one first, and keywords find what shares no word', async () => {
  const memory = await startWith(PEOPLE);
  expect((await recalled(memory, 'Ann', 4)).sort()).toEqual(PEOPLE.entities[0].observations.toSorted());
  expect(await recalled(memory, 'Where does Ann live now?', 2)).toEqual([
    'Lives in Lisbon with two friends',
    'Lives in Porto',
  ]);
  const query = "What can't Ann eat?";
  expect((await memory.ask('recall', { query })).notice).toContain('weak');
  const { facts, notice } = await memory.ask('recall', { query, keywords: ['allergy', 'vegan'] });
  expect([facts[0].observation, notice]).toEqual(['Allergic to peanuts', undefined]);
});

test('filters, questions about the memory itself, and the briefing', async () => {
  const memory = await startWith(PEOPLE);
  const found = async (args) =>
    (await memory.ask('recall', { query: 'lives', ...args })).facts.map(({ observation }) => observation);
  expect((await found({ entityName: 'Bo' }))[0]).toBe('Lives in Oslo');
  expect(await found({ entityType: 'Colleague', limit: 1 })).toEqual(['Lives in Oslo']);
  expect(await found({ until: '2001-01-01' })).toEqual([]);
  expect(await found({ since: '2001-01-01', query: '' })).toHaveLength(8);
  expect(await recalled(memory, 'What did I tell you this week?')).toHaveLength(8);
  expect(await recalled(memory, 'What do you know about me?', 1)).toEqual(['Prefers short answers']);
  expect(await recalled(memory, 'What am I learning?')).not.toContain('Lives in Oslo');
  const { text } = await memory.call('briefing', { maxChars: 160 });
  expect(text).toMatch(/\nuser \(person\): Prefers short answers\nAnn \(person\): Allergic/);
  expect(text.length).toBeLessThanOrEqual(160);
});

test('an English word is not dropped for being a stop word elsewhere', async () => {
  const facts = ['Plays cello', 'Has a dog', 'Has a son', 'Sold the car', 'Wears a hat'];
  const memory = await startWith({ entities: [entity('José', facts)] });
  for (const fact of facts)
    expect(await recalled(memory, `José's ${fact.split(' ').at(-1)}`, 1)).toEqual([fact]);
});
