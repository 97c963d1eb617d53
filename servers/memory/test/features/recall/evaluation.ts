// Measures recall on fixtures/conversation.txt. Its labels are model-labelled, and it is small: it guards
// against regressions, and does not predict the figure on other conversations.
import { readFileSync } from 'node:fs';

const turns = [];
const questions = [];
let session = { number: 0, date: '', turns: 0 };
for (const line of readFileSync(new URL('fixtures/conversation.txt', import.meta.url), 'utf8').split(
  /\r?\n/,
)) {
  if (line.startsWith('= ')) {
    session = { number: session.number + 1, date: line.slice(2), turns: 0 };
  } else if (line.startsWith('? ')) {
    const [query, answers] = line.slice(2).split(' | ');
    questions.push({ query, answers: answers.split(' ') });
  } else if (/^\w/.test(line)) {
    const id = `${session.number}:${++session.turns}`;
    turns.push({
      id,
      session: session.number,
      speaker: line.split(':')[0],
      text: `[${session.date}] ${line}`,
    });
  }
}

/** Ways to file a conversation: each gives the entity that a turn belongs to. */
export const LAYOUTS = {
  'an entity for each session': ({ session }) => `Session ${session}`,
  'an entity for each speaker': ({ speaker }) => speaker,
  'an entity for each turn': ({ id }) => `Turn ${id}`,
};

/** Stores the conversation through `call`, and gives the mean share of the answering turns in the top `limit`. */
export async function evaluate(call, entityOf, limit) {
  const entities = [...new Set(turns.map(entityOf))].map((name) => ({
    name,
    entityType: 'chat',
    observations: [],
  }));
  await call('create_entities', { entities });
  const observations = turns.map((turn) => ({ entityName: entityOf(turn), contents: [turn.text] }));
  await call('add_observations', { observations });
  let sum = 0;
  for (const { query, answers } of questions) {
    const { facts } = (await call('recall', { query, limit })).structuredContent;
    const found = facts.map(({ observation }) => turns.find(({ text }) => text === observation).id);
    sum += answers.filter((id) => found.includes(id)).length / answers.length;
  }
  return sum / questions.length;
}

/** fixtures/facts.txt, by language. It is model-labelled too. */
export const FACT_LISTS = Object.fromEntries(
  readFileSync(new URL('fixtures/facts.txt', import.meta.url), 'utf8')
    .split(/^= /m)
    .slice(1)
    .map((section) => {
      const [language, ...blocks] = section.split(/^@ /m).map((block) => block.trim().split(/\r?\n/));
      const asked = [];
      const entities = blocks.map(([head, ...lines]) => {
        const [name, entityType] = head.split(': ');
        const rows = lines.map((line) => line.split(' | '));
        for (const [answer, ...queries] of rows) asked.push(...queries.map((query) => ({ query, answer })));
        return { name, entityType, observations: rows.map(([fact]) => fact) };
      });
      return [language[0], { entities, asked }];
    }),
);

/** The share of the questions whose answer is in the top `limit`, once the list's entities are stored. */
export async function shareAnswered(call, { asked }, limit) {
  let answered = 0;
  for (const { query, answer } of asked) {
    const { facts } = (await call('recall', { query, limit })).structuredContent;
    if (facts.some(({ observation }) => observation === answer)) answered++;
  }
  return answered / asked.length;
}

/** fixtures/changes.txt, by part. It is model-labelled too. */
export const CHANGES = Object.fromEntries(
  readFileSync(new URL('fixtures/changes.txt', import.meta.url), 'utf8')
    .split(/^= /m)
    .slice(1)
    .map((section) => {
      const [[part], ...people] = section.split(/^@ /m).map((block) => block.trim().split(/\r?\n/));
      const rowOf = (line) => {
        const [told, ...queries] = line.split(' | ');
        return { versions: told.split(' > '), queries };
      };
      return [part, people.map(([name, ...lines]) => ({ name, rows: lines.map(rowOf) }))];
    }),
);

/** Tells each fact in a call of its own, only ever adding, and then asks. Gives shares, and the misses. */
export async function followChanges(call, people) {
  const tallies = { shown: [], onTop: [], hinted: [], needlessHints: [], steadyFirst: [], needlessMarks: [] };
  const misses = [];
  const count = (tally, value, wanted, what) => {
    tallies[tally].push(value);
    if (value !== wanted) misses.push(`${tally}: ${what}`);
  };
  for (const { name, rows } of people) {
    await call('create_entities', { entities: [{ name, entityType: 'person', observations: [] }] });
    // A fixed shuffle, which puts some unchanged facts after the changes.
    const told = rows.flatMap(({ versions }, row) =>
      versions.map((text, n) => ({
        text,
        old: versions[n - 1],
        at: versions[1] ? n * 10 + ((row * 7) % 10) : (row * 7) % 25,
      })),
    );
    for (const { text, old } of told.sort((one, other) => one.at - other.at)) {
      const added = await call('add_observations', {
        observations: [{ entityName: name, contents: [text] }],
      });
      const { notice = '' } = added.structuredContent;
      if (old) count('hinted', notice.includes(old), true, text);
      else count('needlessHints', notice.includes('outdate'), false, notice);
    }
  }
  for (const { name, rows } of people) {
    for (const { versions, queries } of rows) {
      for (const query of queries) {
        const filter = query.includes(name.split(' ')[0]) ? {} : { entityName: name };
        const { facts } = (await call('recall', { query, ...filter })).structuredContent;
        const places = versions.map((text) => facts.findIndex(({ observation }) => observation === text));
        const current = places.pop();
        const what = `${query} ${facts
          .slice(0, 3)
          .map(({ observation }) => observation)
          .join('; ')}`;
        if (places.length === 0) {
          count('steadyFirst', current === 0, true, what);
          count('needlessMarks', facts[current]?.possiblyOutdated === true, false, what);
        } else {
          count('shown', current >= 0, true, what);
          count('onTop', current >= 0 && places.every((place) => place < 0 || place > current), true, what);
        }
      }
    }
  }
  const shareOf = ([tally, values]) => [tally, values.filter(Boolean).length / values.length];
  return { shares: Object.fromEntries(Object.entries(tallies).map(shareOf)), misses };
}
