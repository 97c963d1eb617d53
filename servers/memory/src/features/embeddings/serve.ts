import { LRUCache } from 'lru-cache';
import type { Graphs } from '../../graphs.ts';
import type { Setup } from '../../setup.ts';
import type { Model } from './model.ts';
import type { VectorTable } from './types.ts';
import { VectorIndex } from './vector-index.ts';

/** Graphs whose vectors stay in memory. */
const MAX_INDEXES = 32;

export interface VectorSetup extends Setup {
  vectorsOf(graphs: Graphs, subject: string | undefined): VectorTable;
}

/** Gives each graph its `vectors`. Without a model they only erase what an earlier run left. */
export function withVectors(graphs: Graphs, { vectorsOf }: VectorSetup, model: Model | undefined): Graphs {
  const indexes = new LRUCache<string, VectorIndex>({
    max: MAX_INDEXES,
    dispose: (index) => void index.close(),
  });
  function of(subject: string | undefined) {
    const graph = graphs.of(subject);
    const key = JSON.stringify([subject]);
    const vectors = indexes.get(key) ?? new VectorIndex(graph.store, vectorsOf(graphs, subject), model);
    indexes.set(key, vectors);
    vectors.wake();
    return { ...graph, vectors };
  }
  async function close(): Promise<void> {
    await Promise.all([...[...indexes.values()].map((index) => index.close()), model?.embedder.close()]);
    await graphs.close();
  }
  if (model) of(undefined);
  return { ...graphs, of, close };
}
