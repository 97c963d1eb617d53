import { defineFeature } from '@plumbline-mcp/kit';
import { exportPage } from './export.ts';
import { graphViewer, showGraph } from './show-graph.ts';

export const viewer = defineFeature({
  needs: ['transfer'],
  tools: [showGraph],
  resources: [graphViewer],
  open: () => ({ exportPage }),
});
