// https://modelcontextprotocol.io/specification/2026-07-28/server/resources

import type { Resource as ListedResource, ListResourcesResult, Server } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { ClientInfo } from '../calls/runtime.ts';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import type { CallContext } from '../definitions/context.ts';
import type { Resource } from '../definitions/resource.ts';
import { encodeCursor } from '../results/cursors.ts';
import { isPage } from '../results/pager.ts';
import { truncateText } from '../results/truncate.ts';
import { decodeListCursor, invalidListCursor, pageOfNamed } from './lists.ts';
import { matchUri } from './sdk-workarounds.ts';
import type { Subscriptions } from './subscriptions.ts';

const MAX_URI_LENGTH = 65_536;

export function serveResources<D>(server: Server, client: ClientInfo<D>, subscriptions: Subscriptions): void {
  const { definition, settings, log } = client.service;
  const { resources = [] } = definition;

  server.setRequestHandler('resources/templates/list', ({ params }) => {
    const templates = resources.filter((resource) => resource.template);
    const { items, nextCursor } = pageOfNamed('templates', templates, params?.cursor, settings.pageSize);
    const resourceTemplates = items.map((item) => ({ uriTemplate: item.uri, ...describe(item) }));
    return { resourceTemplates, nextCursor };
  });

  server.setRequestHandler('resources/list', async ({ params }, request) => {
    const list = () =>
      runCall(client, request, { name: 'resources/list' }, (dependencies, ctx) =>
        listPage(resources, params?.cursor, settings.pageSize, dependencies, ctx),
      );
    return (await withProtocolErrors(log, request, list)) as ListResourcesResult;
  });

  server.setRequestHandler('resources/read', ({ params: { uri } }, request) => {
    const read = () => {
      const { resource, address } = findResource(resources, uri);
      return runCall(client, request, { name: resource.name, args: uri }, async (dependencies, ctx) => {
        const body = await resource.read(address, dependencies, ctx);
        // An MCP App's page is for the host to run, never for the model to read.
        const mayCut = 'text' in body && !uri.startsWith('ui://') && !isPage(body);
        const bounded = mayCut ? { ...body, text: truncateText(ctx.budget, body.text) } : body;
        return { contents: [{ uri, mimeType: resource.mimeType, ...bounded }], ...resource.cache };
      });
    };
    return withProtocolErrors(log, request, read, uri);
  });

  // The 2026 revision replaces these two with subscriptions/listen, which the transports handle.
  server.setRequestHandler('resources/subscribe', async ({ params: { uri } }, request) => {
    await withProtocolErrors(log, request, () => subscriptions.add(uri, 'session', request), uri);
    return {};
  });

  server.setRequestHandler('resources/unsubscribe', async ({ params: { uri } }) => {
    await subscriptions.remove('session', uri);
    return {};
  });
}

/** The first resource whose URI or template matches. */
export function findResource<Dependencies>(resources: readonly Resource<Dependencies>[], uri: string) {
  for (const resource of uri.length <= MAX_URI_LENGTH ? resources : []) {
    const variables = resource.template ? matchUri(resource.template, uri) : resource.uri === uri && {};
    if (variables) return { resource, address: { ...variables, uri } };
  }
  const advice = 'resources/list and resources/templates/list show what there is.';
  throw new UserError(`Resource not found: ${excerpt(uri)}. ${advice}`, { notFound: true });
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
): Promise<ListResourcesResult> {
  const [lastSource, lastUri] =
    decodeListCursor('resources', cursor, z.tuple([z.string(), z.string()])) ?? [];
  const start = lastSource === undefined ? 0 : resources.findIndex(({ name }) => name === lastSource);
  if (start < 0) throw invalidListCursor();
  const found: { source: string; listed: ListedResource }[] = [];
  for (const resource of resources.slice(start)) {
    if (found.length > pageSize) break;
    const after = resource.name === lastSource ? lastUri : undefined;
    const page = { after, limit: pageSize + 1 - found.length };
    const itself = resource.template || after ? [] : [{ uri: resource.uri, ...describe(resource) }];
    const all = (await resource.list?.(page, dependencies, ctx)) ?? itself;
    for (const listed of all) found.push({ source: resource.name, listed });
  }
  const last = found.length > pageSize ? found[pageSize - 1] : undefined;
  const nextCursor = last && encodeCursor('resources', [last.source, last.listed.uri]);
  return { resources: found.slice(0, pageSize).map(({ listed }) => listed), nextCursor };
}
