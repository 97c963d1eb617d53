import { defineFeature, WorkerPool } from '@plumbline-mcp/kit';
import { readImage } from './read-image.ts';

export const images = defineFeature({
  tools: [readImage],
  // One thread, since a decoded photo takes hundreds of megabytes.
  open: () => ({ fitters: new WorkerPool(new URL('./fit.worker.cjs', import.meta.url), { maxWorkers: 1 }) }),
});
