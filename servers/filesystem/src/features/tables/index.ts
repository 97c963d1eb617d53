import { defineFeature, WorkerPool } from '@plumbline-mcp/kit';
import { queryTable } from './query-table.ts';

export const tables = defineFeature({
  instructions: 'Add up a table with query_table.',
  tools: [queryTable],
  // One thread, since it keeps its last table for the next query.
  open: () => ({
    queries: new WorkerPool(new URL('./query.worker.cjs', import.meta.url), { maxWorkers: 1 }),
  }),
});
