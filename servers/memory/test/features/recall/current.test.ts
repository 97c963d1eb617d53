import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { entity, range, relation, start, startWith } from '../../helpers.ts';
import { CHANGES, followChanges } from './evaluation.ts';

const [LEEDS, YORK] = ['Lives in Leeds', 'Moved to a house in York'];
const ANN = entity('Ann', [LEEDS, 'Allergic to peanuts', 'Her brother lives in Hull']);

const marked = async (memory, query) =>
  (await memory.ask('recall', { query })).facts.map(
    ({ observation, possiblyOutdated, past }) =>
      `${observation}${possiblyOutdated ? '?' : ''}${past ? ' (past)' : ''}`,
  );
const replacing = (memory, contents, replaces) =>
  memory.ask('add_observations', { observations: [{ entityName: 'Ann', contents, replaces }] });

test('an add names what it may outdate and retires nothing, and recall puts it first', async () => {
  const memory = await startWith({ entities: [ANN] });
  const { notice } = await memory.observe('Ann', YORK);
  expect(notice.match(/may outdate "[^"]+"/g)).toEqual([`may outdate "${LEEDS}"`]);
  expect((await memory.observe('Ann', 'Allergic to penicillin')).notice).toBeUndefined();
  const found = await marked(memory, 'Where does she live?');
  expect(found.filter((fact) => !fact.includes('brother')).slice(0, 2)).toEqual([YORK, `${LEEDS}?`]);
  expect((await marked(memory, 'allergies')).slice(0, 2)).toEqual([
    'Allergic to penicillin',
    'Allergic to peanuts',
  ]);
  expect((await marked(memory, 'Where did she live before?'))[0]).toBe(`${LEEDS}?`);

  const [, tool, args] = /call (\w+) with (\{.*\})/.exec(notice);
  await memory.ask(tool, JSON.parse(args));
  expect((await memory.ask('read_graph')).entities[0].observations).not.toContain(LEEDS);
});

test('an add can say what it replaces, which stays as the past of whatever follows', async () => {
  const memory = await startWith({ entities: [entity('Ann', [LEEDS])] });
  await expect(replacing(memory, [YORK], ['Lives in Leds'])).rejects.toThrow(
    /Lives in Leeds.*Nothing was saved/s,
  );
  await expect(replacing(memory, [], [LEEDS])).rejects.toThrow('needs contents');
  await replacing(memory, [YORK], [LEEDS]);
  await replacing(memory, ['Settled in Bath'], [YORK]);
  expect((await memory.ask('read_graph')).entities[0].observations).toEqual(['Settled in Bath']);
  expect(await marked(memory, 'Leeds')).toEqual(['Settled in Bath', `${LEEDS} (past)`]);
});

test('a server that may only add replaces nothing', async () => {
  const memory = await start({ args: ['--tools', 'create_entities,add_observations'] });
  await memory.create(ANN);
  await expect(replacing(memory, [YORK], [LEEDS])).rejects.toThrow('may not remove');
  expect((await memory.observe('Ann', YORK)).notice).toBe(`This may outdate "${LEEDS}".`);
});

test('relations carry their dates, and the newest employer comes first', async () => {
  const memory = await startWith({ entities: [ANN], relations: [relation('Ann', 'works_at', 'Acme')] });
  await sleep(2);
  await memory.ask('create_relations', { relations: [relation('Ann', 'works_at', 'Bolt')] });
  expect((await memory.ask('recall', { query: 'Where does Ann work?' })).relations).toEqual([
    { ...relation('Ann', 'works_at', 'Bolt'), createdAt: expect.any(String) },
    { ...relation('Ann', 'works_at', 'Acme'), createdAt: expect.any(String), possiblyOutdated: true },
  ]);
});

test('by words alone, on model-labelled facts that change', async () => {
  const memory = await start();
  const { shares } = await followChanges((tool, args) => memory.call(tool, args), CHANGES.tuning.slice(0, 3));
  expect(Math.min(shares.onTop, shares.hinted)).toBeGreaterThan(0.6);
  expect(Math.max(shares.needlessHints, shares.needlessMarks)).toBeLessThan(0.15);
});

test('the briefing leads with the user under her own name, and with what lasts', async () => {
  const purchases = range(400).map((n) => `Bought item ${n} last week`);
  const memory = await startWith({
    entities: [
      entity('Bo', ['Rows']),
      entity('Ann', [...ANN.observations, YORK, ...purchases.slice(0, 50)]),
      entity('Miso', purchases, 'cat'),
    ],
  });
  const [opening, line] = (await memory.call('briefing', { maxChars: 400 })).text.split('\n');
  expect(opening).toContain('"Ann" seems to be the user');
  expect(line).toMatch(
    /^Ann \(person\): Allergic to peanuts; Moved to .*\(possibly outdated\) Lives in Leeds/,
  );
  await memory.observe('Ann', ...purchases);
  expect((await memory.call('briefing')).text).toContain('Ann (person): Allergic to peanuts');
});

test('the briefing says when it cannot tell the user, and how to mark her', async () => {
  const memory = await startWith({
    entities: [entity('Bo', ['Rows', "Is the user's brother"]), entity('Ann', ['Sails', 'Sings'])],
  });
  const [, mark] = /not found.*observation "(.+)"/.exec((await memory.call('briefing')).text);
  await memory.observe('Ann', mark);
  expect((await memory.call('briefing')).text).toMatch(/finds more\.\nAnn /);
});
