import { startApi } from './mock.ts';

/** How to start the server, and a successful call of each tool. */
export const tour = async () => ({
  env: (await startApi()).env,
  calls: [
    ['create_ticket', { title: 'The lamp is broken' }],
    ['list_tickets', {}],
    ['get_ticket', { id: 4 }],
    ['delete_ticket', { id: 4, confirmed: true }],
    ['export_tickets', {}],
  ],
});
