const entity = (name, entityType, ...observations) => ({ name, entityType, observations });
const relation = (from, relationType, to) => ({ from, relationType, to });

export const SMALL = {
  entities: [
    entity('Maya Okafor', 'person', 'Allergic to peanuts', 'Moved to Lisbon in 2024'),
    entity('José Núñez', 'person', 'Runs the café on Rua Augusta'),
    entity('Harbour Works', 'organization', 'Builds tide gauges'),
    entity('Lisbon', 'place'),
    entity('Tide atlas', 'project', 'Due in March'),
  ],
  relations: [
    relation('Maya Okafor', 'works at', 'Harbour Works'),
    relation('Maya Okafor', 'knows', 'José Núñez'),
    relation('José Núñez', 'lives in', 'Lisbon'),
    relation('Maya Okafor', 'lives in', 'Lisbon'),
    relation('Harbour Works', 'funds', 'Tide atlas'),
  ],
};

/** Teams of people around their projects, with a few ties between the teams. */
export function largeGraph(size) {
  const typeOf = (index) =>
    index % 25 === 0 ? 'project' : ['person', 'person', 'tool', 'document'][index % 4];
  const nameOf = (index) => `${typeOf(index)} ${index}`;
  const indexes = Array.from({ length: size }, (_, index) => index);
  return {
    entities: indexes.map((index) => entity(nameOf(index), typeOf(index), `Fact ${index}`)),
    relations: indexes.flatMap((index) => [
      ...(index % 25 ? [relation(nameOf(index), 'belongs to', nameOf(index - (index % 25)))] : []),
      ...(index % 9 ? [] : [relation(nameOf(index), 'uses', nameOf((index * 31 + 7) % size))]),
    ]),
  };
}

export async function store(client, { entities, relations }) {
  await client.callTool({ name: 'create_entities', arguments: { entities } });
  await client.callTool({ name: 'create_relations', arguments: { relations } });
}

const FIRST_NAMES = 'Maya José Søren Priya Marcus Ingrid Tomasz Amara'.split(' ');
const SURNAMES = 'Okafor Núñez Lindqvist Raman Bell'.split(' ');
const people = FIRST_NAMES.flatMap((first) => SURNAMES.map((last) => `${first} ${last}`));

export const FORTY = {
  entities: people.map((name, index) =>
    entity(name, index % 4 ? 'person' : 'client', `Joined in ${1985 + index}`),
  ),
  relations: people
    .slice(1)
    .map((name, index) => relation(name, 'reports to', people[Math.floor(index / 4)])),
};
