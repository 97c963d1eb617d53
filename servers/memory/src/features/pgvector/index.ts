import { defineFeature } from '@plumbline-mcp/kit';
import { graphKey } from '../../domain/graph-key.ts';
import type { Graphs } from '../../graphs.ts';
import type { VectorSetup } from '../embeddings/serve.ts';
import type { Database } from '../postgres/database.ts';
import { PostgresVectors } from './vectors.ts';

export const pgvector = defineFeature({
  needs: ['embeddings', 'postgres'],
  open: (_launch, { vectorsOf }: VectorSetup) => ({
    vectorsOf: (graphs: Graphs & { database?: Database }, subject) =>
      graphs.database
        ? new PostgresVectors(graphs.database, subject === undefined ? 'shared' : graphKey(subject))
        : vectorsOf(graphs, subject),
  }),
});
