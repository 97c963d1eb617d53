import { defineFeature } from '@plumbline-mcp/kit';
import { subscribable } from '../../resources.ts';
import type { Wire } from '../../wire/tap.ts';
import { appPage, showApp } from './show-app.ts';
import { serveSkills, skillFiles } from './skills.ts';

export const extensions = defineFeature({
  tools: [showApp],
  resources: [appPage, ...skillFiles].map(subscribable),
  open: (_launch, { taps }: Wire) => ({
    taps: [...taps, { onServer: (server, { era }) => era === 'modern' && serveSkills(server) }],
  }),
});
