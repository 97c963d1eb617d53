import { setTimeout as sleep } from 'node:timers/promises';
import {
  ADDS,
  DESTROYS,
  decodeCursor,
  defineTool,
  encodeCursor,
  paginate,
  READS,
  textBlock,
  UserError,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Api } from './api.ts';
import { ticketPage } from './resources.ts';

const id = z.int().min(1);
const ticket = z.object({ id, title: z.string(), status: z.string() });
type Ticket = z.infer<typeof ticket>;

export const listTickets = defineTool(
  'list_tickets',
  {
    title: 'List tickets',
    description: 'Lists the tickets, oldest first.',
    inputSchema: z.object({ cursor: z.string().optional() }),
    outputSchema: z.object({
      tickets: z.array(ticket),
      nextCursor: z.string().optional(),
      notice: z.string().optional(),
    }),
    annotations: { ...READS, openWorldHint: true },
  },
  ({ cursor }, api: Api, { budget, signal }) => {
    // The API's pages are fetched only as far as the result has room.
    async function* after(last: number): AsyncGenerator<Ticket> {
      const { items, more } = await api<{ items: Ticket[]; more: boolean }>(
        `GET tickets?after=${last}`,
        signal,
      );
      yield* items.map((item) => ticket.parse(item));
      if (more) yield* after(items.at(-1)?.id ?? last);
    }
    return paginate(after(decodeCursor('tickets', cursor, id) ?? 0), {
      budget,
      tool: 'list_tickets',
      continueAfter: ({ id }) => ({ cursor: encodeCursor('tickets', id) }),
      render: ({ items, nextCursor, notice }) => ({
        structuredContent: { tickets: items, nextCursor, notice },
      }),
    });
  },
);

export const getTicket = defineTool(
  'get_ticket',
  {
    title: 'Show a ticket',
    description: 'Gives one ticket. A host of MCP Apps also shows it as a card.',
    inputSchema: z.object({ id }),
    outputSchema: ticket,
    annotations: { ...READS, openWorldHint: true },
    listing: { _meta: { ui: { resourceUri: ticketPage.uri } } },
  },
  async ({ id }, api: Api, { signal }) => ({
    structuredContent: ticket.parse(await api(`GET tickets/${id}`, signal)),
  }),
);

export const createTicket = defineTool(
  'create_ticket',
  {
    title: 'Create a ticket',
    description: 'Opens a ticket.',
    inputSchema: z.object({ title: z.string().min(1) }),
    outputSchema: ticket,
    annotations: { ...ADDS, openWorldHint: true },
  },
  async (fields, api: Api, { signal }) => ({
    structuredContent: ticket.parse(await api('POST tickets', signal, fields)),
  }),
);

export const deleteTicket = defineTool(
  'delete_ticket',
  {
    title: 'Delete a ticket',
    description: 'Deletes a ticket for good.',
    inputSchema: z.object({
      id,
      confirmed: z.boolean().optional().describe('Only once the user has agreed.'),
    }),
    annotations: { ...DESTROYS, openWorldHint: true },
  },
  async ({ id, confirmed }, api: Api, { clientCan, elicit, signal }) => {
    const form = z.object({ sure: z.boolean().default(true) });
    // Some hosts have no forms, and some close them by themselves. The model then asks in the chat.
    const answer = clientCan.elicit ? await elicit(`Delete ticket ${id} for good?`, form) : undefined;
    if (answer?.action === 'decline' || (answer?.action === 'accept' && !answer.content.sure))
      throw new UserError('The user said no.');
    if (answer?.action !== 'accept' && !confirmed)
      throw new UserError('Nothing was deleted. Ask the user, then call again with confirmed: true.');
    await api(`DELETE tickets/${id}`, signal);
    return { content: [textBlock(`Deleted ticket ${id}.`)] };
  },
);

export const exportTickets = defineTool(
  'export_tickets',
  {
    title: 'Export the tickets',
    description: 'Makes an export, which can take minutes, and gives its address.',
    inputSchema: z.object({}),
    annotations: { ...ADDS, openWorldHint: true },
  },
  async (_args, api: Api, { progress, signal }) => {
    const job = await api<{ id: number }>('POST exports', signal);
    for (;;) {
      const { percent, url } = await api<{ percent: number; url?: string }>(`GET exports/${job.id}`, signal);
      if (url) return { content: [textBlock(url)] };
      // Each step forward gives the call another 50 s.
      progress(percent, 100);
      await sleep(500, undefined, { signal });
    }
  },
);
