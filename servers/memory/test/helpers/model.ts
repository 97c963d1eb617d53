import fc from 'fast-check';

export const name = fc.constantFrom('Ann', 'ann', 'Bo', 'José', '王', 'a"b', 'Cy Young');
export const fact = fc.constantFrom('likes tea', 'Likes Tea', 'ran 5 km', 'café', '住在北京', '', 'x\ny');
export const relation = fc.record({ from: name, to: name, relationType: fc.constantFrom('knows', 'owes') });
export const call = (tool, args) =>
  fc.record(args).map((values) => [tool, JSON.parse(JSON.stringify(values))]);

/** `list` decides whether one call may repeat an item, which the official server then stores twice. */
export function officialCalls(list) {
  const entity = fc.record({ name, entityType: fc.constantFrom('person', 'Team'), observations: list(fact) });
  return [
    call('create_entities', { entities: list(entity, (each) => each.name) }),
    call('create_relations', { relations: list(relation, JSON.stringify) }),
    call('add_observations', { observations: list(fc.record({ entityName: name, contents: list(fact) })) }),
    call('delete_entities', { entityNames: fc.array(name, { maxLength: 1 }) }),
    call('delete_observations', {
      deletions: list(fc.record({ entityName: name, observations: list(fact) })),
    }),
    call('delete_relations', { relations: list(relation) }),
    call('open_nodes', { names: list(name) }),
    call('search_nodes', { query: fc.constantFrom('', 'a', 'TEA', 'n', '北京', 'é', 'o y', 'a"b', '5 km') }),
    call('read_graph', {}),
  ];
}

export const byText = (items) => items.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
