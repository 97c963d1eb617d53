import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Api } from './api.ts';
import { ticketJson, ticketPage } from './resources.ts';
import { createTicket, deleteTicket, exportTickets, getTicket, listTickets } from './tools.ts';

export const server: ServerDefinition<Api> = {
  name: 'my-server',
  title: 'Tickets',
  version: manifest.version,
  instructions: 'Reads and changes the tickets of a tracker.',
  tools: [listTickets, getTicket, createTicket, deleteTicket, exportTickets],
  resources: [ticketJson, ticketPage],
};
