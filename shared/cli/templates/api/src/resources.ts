import { defineResource, prettyJson } from '@plumbline-mcp/kit';
import type { Api } from './api.ts';
import page from './ticket.html';

export const ticketJson = defineResource(
  'tickets://ticket/{id}',
  { name: 'ticket', title: 'A ticket', description: 'As the API gives it.', mimeType: 'application/json' },
  async ({ id }, api: Api, { signal }) => ({
    text: prettyJson(await api<object>(`GET tickets/${Number(id)}`, signal)),
  }),
);

export const ticketPage = defineResource(
  'ui://tickets/ticket.html',
  {
    name: 'card',
    title: 'Ticket card',
    description: 'The page of get_ticket.',
    mimeType: 'text/html;profile=mcp-app',
  },
  () => ({ text: page }),
);
