import type { Resource as ListedResource, Server } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { CallContext } from '../calls/context.ts';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { Connection } from '../connection.ts';
import { decodeListCursor, invalidListCursor, pageOfNamed } from '../results/lists.ts';
import { boundText } from '../results/overflow.ts';
import { encodeCursor } from '../results/paging.ts';
import type { Resource } from './define.ts';
import { locate } from './locate.ts';

export function serveResources<Dependencies>(
  server: Server,
  connection: Connection<Dependencies>,
  resources: readonly Resource<Dependencies>[],
): void {
  const { settings, log } = connection.service;

  server.setRequestHandler('resources/templates/list', ({ params }) => {
    const templates = resources.filter((resource) => resource.template);
    const { items, nextCursor } = pageOfNamed('templates', templates, params?.cursor, settings.pageSize);
    return {
      resourceTemplates: items.map((item) => ({ uriTemplate: item.uri, ...describe(item) })),
      nextCursor,
    };
  });

  server.setRequestHandler(
    'resources/list',
    ({ params }, request) =>
      withProtocolErrors(log, request, () =>
        runCall(connection, request, { name: 'resources/list' }, (dependencies, ctx) =>
          listPage(resources, params?.cursor, settings.pageSize, dependencies, ctx),
        ),
      ) as ReturnType<typeof listPage>,
  );

  server.setRequestHandler('resources/read', ({ params: { uri } }, request) => {
    const read = () => {
      const { resource, address } = locate(resources, uri);
      return runCall(connection, request, { name: resource.name, args: uri }, async (dependencies, ctx) => {
        const body = await resource.read(address, dependencies, ctx);
        // An MCP App's page is for the host to run, never for the model to read.
        const bounded =
          'text' in body && !uri.startsWith('ui://')
            ? { ...body, text: boundText(ctx.budget, body.text) }
            : body;
        return { contents: [{ uri, mimeType: resource.mimeType, ...bounded }], ...resource.cache };
      });
    };
    return withProtocolErrors(log, request, read, uri);
  });

  // The 2026 revision replaces these two with subscriptions/listen, which the transports handle.
  server.setRequestHandler('resources/subscribe', async ({ params: { uri } }, request) => {
    await withProtocolErrors(log, request, () => connection.subscriptions.add(uri, 'session', request), uri);
    return {};
  });

  server.setRequestHandler('resources/unsubscribe', async ({ params: { uri } }) => {
    await connection.subscriptions.remove('session', uri);
    return {};
  });
}

function describe<Dependencies>(resource: Resource<Dependencies>) {
  const { name, title, description, mimeType, annotations, icons, _meta } = resource;
  return { name, title, description, mimeType, annotations, icons, _meta };
}

/** Walks the definitions in order. The cursor names the definition and the URI that a page ended on. */
async function listPage<Dependencies>(
  resources: readonly Resource<Dependencies>[],
  cursor: string | undefined,
  pageSize: number,
  dependencies: Dependencies,
  ctx: CallContext,
): Promise<{ resources: ListedResource[]; nextCursor?: string }> {
  const [lastSource, lastUri] =
    decodeListCursor('resources', cursor, z.tuple([z.string(), z.string()])) ?? [];
  const start = lastSource === undefined ? 0 : resources.findIndex(({ name }) => name === lastSource);
  if (start < 0) throw invalidListCursor();
  const found: { source: string; listed: ListedResource }[] = [];
  for (const resource of resources.slice(start)) {
    if (found.length > pageSize) break;
    const page = {
      after: resource.name === lastSource ? lastUri : undefined,
      limit: pageSize + 1 - found.length,
    };
    const itself = resource.template || page.after ? [] : [{ uri: resource.uri, ...describe(resource) }];
    for (const listed of (await resource.list?.(page, dependencies, ctx)) ?? itself) {
      found.push({ source: resource.name, listed });
    }
  }
  const last = found.length > pageSize ? found[pageSize - 1] : undefined;
  return {
    resources: found.slice(0, pageSize).map(({ listed }) => listed),
    nextCursor: last && encodeCursor('resources', [last.source, last.listed.uri]),
  };
}
