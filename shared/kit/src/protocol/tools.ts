// https://modelcontextprotocol.io/specification/2026-07-28/server/tools
import { ProtocolError, ProtocolErrorCode, type Server } from '@modelcontextprotocol/server';
import { callTool } from '../calls/call-tool.ts';
import type { ClientInfo } from '../calls/runtime.ts';
import { excerpt } from '../common/wording.ts';
import { pageOfNamed } from './lists.ts';

export function serveTools<Dependencies>(server: Server, client: ClientInfo<Dependencies>): void {
  const { toolbox, settings } = client.service;

  server.setRequestHandler('tools/list', ({ params }, request) => {
    const { items, nextCursor } = pageOfNamed('tools', toolbox.offered, params?.cursor, settings.pageSize);
    const omitted = client.hostOf(request)?.textOnly && { outputSchema: undefined };
    return { tools: items.map((tool) => ({ ...toolbox.listingOf(tool), ...omitted })), nextCursor };
  });

  server.setRequestHandler('tools/call', ({ params }, request) => {
    const tool = toolbox.find(params.name);
    if (tool) return callTool(client, tool, params.arguments ?? {}, request);
    const message = `Tool ${excerpt(params.name)} not found. tools/list names the tools of this server.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  });
}
