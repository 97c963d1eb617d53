import type { Relation } from '../../../domain/model.ts';
import { buildScene, type SceneSource } from '../scene.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Memory } from './memory.ts';

const fold = (text: string): string => text.normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase();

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
    async search(query, limit) {
      const words = fold(query).split(/\s+/);
      const found = entities.filter(({ name, entityType, facts }) => {
        const all = fold([name, entityType, ...facts.map(({ text }) => text)].join('\n'));
        return words.every((word) => all.includes(word));
      });
      return { names: found.slice(0, limit).map(({ name }) => name), total: found.length };
    },
  };

  return {
    async scene(request) {
      const scene = await buildScene(source, request);
      return { ...scene, caption: `${scene.caption} Exported on ${exportedAt.slice(0, 10)}.` };
    },
    facts: async (name) => ({ facts: byName.get(name)?.facts ?? [], isPartial: false }),
  };
}
