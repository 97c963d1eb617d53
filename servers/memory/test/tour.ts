const knows = { from: 'Maya', to: 'José', relationType: 'knows' };

export const tour = () => ({
  calls: [
    [
      'create_entities',
      {
        entities: [
          { name: 'Maya', entityType: 'person', observations: ['Allergic to peanuts'] },
          { name: 'José', entityType: 'person', observations: ['Runs a café'] },
          { name: 'Jose', entityType: 'person', observations: ['Opens at eight'] },
        ],
      },
    ],
    ['create_relations', { relations: [knows] }],
    ['add_observations', { observations: [{ entityName: 'Maya', contents: ['Lives in Porto'] }] }],
    ['read_graph', {}],
    ['show_graph', { query: 'Maya' }],
    ['search_nodes', { query: 'peanut allergy' }],
    ['open_nodes', { names: ['Maya'], timestamps: true }],
    ['recall', { query: 'Where does Maya live?' }],
    ['briefing', {}],
    ['traverse', { from: 'Maya', to: 'José' }],
    ['delete_relations', { relations: [knows] }],
    ['restore', { changeId: 4 }],
    ['replace_observation', { entityName: 'Maya', oldText: 'Lives in Porto', newText: 'Lives in Lisbon' }],
    ['merge_entities', { names: ['Jose'], into: 'José' }],
    ['rename_entity', { name: 'José', newName: 'José Núñez' }],
    ['delete_observations', { deletions: [{ entityName: 'Maya', observations: ['Lives in Lisbon'] }] }],
    ['delete_entities', { entityNames: ['Maya'] }],
    ['list_changes', {}],
    ['purge', { entityNames: ['Maya'] }],
  ],
});

/** It needs a client with sampling. */
export const notToured = ['remember'];
