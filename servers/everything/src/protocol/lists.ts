import type { Server } from '@modelcontextprotocol/server';
import { textBlock, userMessage } from '@plumbline-mcp/kit';
import type { Connection } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../dependencies.ts';
import { LIST_METHODS } from '../domain/messages.ts';
import type { Peer } from './peer.ts';

/** The cursor of a last page that holds only the added entry. */
const ADDED_PAGE = 'added';

const about = { title: 'Added entry', description: 'Listed until trigger-list-change is called again.' };

const ADDED = {
  tools: {
    use: 'tools/call',
    entry: {
      name: 'added-tool',
      ...about,
      inputSchema: { type: 'object', properties: {} },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    result: { content: [textBlock('The added tool was called.')] },
  },
  prompts: {
    use: 'prompts/get',
    entry: { name: 'added-prompt', ...about, arguments: [] },
    result: { messages: [userMessage('This is the added prompt.')] },
  },
} as const;

/** Puts one more tool or prompt at the end of its list while the client has it switched on. */
export function serveAddedEntries(server: Server, { service }: Connection<Dependencies>, peer: Peer): void {
  for (const list of ['tools', 'prompts'] as const) {
    const { use, entry, result } = ADDED[list];
    server.use(`${list}/list`, async (request, ctx, next) => {
      const isOn = peer.grownLists.has(list);
      if (request.params?.cursor === ADDED_PAGE) return { [list]: isOn ? [entry] : [] };
      const page: Record<string, unknown> = await next(request, ctx);
      if (!isOn || page.nextCursor) return page;
      const entries = page[list] as unknown[];
      const isFull = entries.length >= service.settings.pageSize;
      return isFull ? { ...page, nextCursor: ADDED_PAGE } : { ...page, [list]: [...entries, entry] };
    });
    server.use(use, (request, ctx, next) =>
      request.params?.name === entry.name && peer.grownLists.has(list) ? result : next(request, ctx),
    );
  }
}

/** Tells a 2026 client how long it may keep the lists. They can differ by client, so they are private. */
export function serveListCacheHints(server: Server, ttlMs: number): void {
  for (const method of LIST_METHODS) {
    server.use(method, async (request, ctx, next) => ({
      ...(await next(request, ctx)),
      ttlMs,
      cacheScope: 'private',
    }));
  }
}
