import { runServer } from '@plumbline-mcp/kit';
import { connectApi } from './api.ts';
import { server } from './server.ts';

runServer({
  server,
  // It acts with the user's token, so on HTTP it lets in nobody without one of its own.
  needsToken: true,
  open: ({ env }) => ({ dependenciesFor: () => connectApi(env.TICKETS_URL, env.TICKETS_TOKEN?.trim()) }),
});
