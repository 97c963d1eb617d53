import type { Relation } from '../../../domain/model.ts';
import { buildScene, type SceneSource } from '../scene.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Memory } from './memory.ts';

/** The graph inside an exported page. */
export function snapshotMemory({ entities, relations, exportedAt }: Snapshot): Memory {
  const byName = new Map(entities.map((entity) => [entity.name, entity]));
  const links = new Map<string, Relation[]>(entities.map(({ name }) => [name, []]));
  for (const relation of relations) {
    for (const end of new Set([relation.from, relation.to])) links.get(end)?.push(relation);
  }

  const source: SceneSource = {
    totalEntities: entities.length,
    entity: (name) => byName.get(name),
    entities: () => entities,
    relations: () => relations,
    links: (name) => links.get(name) ?? [],
    searchable: () => entities.map((entity) => ({ ...entity, facts: entity.facts.map(({ text }) => text) })),
  };

  return {
    async scene(request) {
      const scene = await buildScene(source, request);
      return { ...scene, caption: `${scene.caption} Exported on ${exportedAt.slice(0, 10)}.` };
    },
    async entity(name) {
      const entity = byName.get(name);
      return entity && { ...entity, relations: links.get(name) ?? [], isPartial: false };
    },
    corrections: {},
  };
}
