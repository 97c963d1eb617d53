import { asPage, defineResource, prettyJson } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { graphPage } from './domain/pages/views.ts';

const mimeType = 'application/json';

export const knowledgeGraph = defineResource(
  'memory://knowledge-graph',
  {
    name: 'knowledge-graph',
    title: 'Knowledge graph',
    description: 'All entities and relations, as read_graph returns them.',
    mimeType,
    watch: (_, { store }: Dependencies, changed) => store.watch(changed),
  },
  async (_, { store, file }: Dependencies, { signal, budget }) =>
    asPage({
      text: prettyJson(
        await store.read((graph) => graphPage(graph, { budget, notice: file?.notice }), signal),
      ),
    }),
);
