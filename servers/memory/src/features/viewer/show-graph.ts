import { defineResource, defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { query, text } from '../../tools/shared.ts';
import { viewerHtml } from './html.ts';
import { MAX_NODES, SCENE_KEY } from './scene.ts';
import { sceneOf, summaryOf } from './stored-scene.ts';

/** The tools that the page calls to follow and change the graph. */
const PAGE_TOOLS = [
  'list_changes',
  'add_observations',
  'delete_observations',
  'replace_observation',
  'delete_relations',
  'rename_entity',
  'delete_entities',
  'restore',
];

const _meta = { ui: { prefersBorder: true } };

export const graphViewer = defineResource(
  'ui://memory/graph.html',
  {
    name: 'graph-viewer',
    title: 'Graph viewer',
    description: 'The page that show_graph opens in hosts with MCP Apps.',
    mimeType: 'text/html;profile=mcp-app',
    _meta,
  },
  async () => ({ text: await viewerHtml(), _meta }),
);

export const showGraph = defineTool(
  'show_graph',
  {
    title: 'Show the graph',
    description:
      'Show the user the graph to browse and correct: an overview, or the given entities and matches with their neighbours. You get a summary.',
    inputSchema: z.object({ query: query.optional(), names: z.array(text).max(MAX_NODES).optional() }),
    annotations: READS,
    // The flat key is the older spelling, which some hosts still read.
    listing: { _meta: { ui: { resourceUri: graphViewer.uri }, 'ui/resourceUri': graphViewer.uri } },
  },
  async (request, { store }: Dependencies, { signal, offers }) => {
    const scene = await store.read(
      async (graph) => ({ ...(await sceneOf(graph, request)), revision: (await graph.totals()).revision }),
      signal,
    );
    const view = {
      ...scene,
      request,
      tools: PAGE_TOOLS.filter(offers),
      canDelete: offers('delete_observations'),
    };
    return { content: [textBlock(summaryOf(scene))], _meta: { [SCENE_KEY]: view } };
  },
);
