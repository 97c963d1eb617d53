import { defineTool, READS, UserError } from '@plumbline-mcp/kit';
import { isModern } from '../protocol/peer.ts';
import { NO_ARGUMENTS, say } from './shared.ts';

export const triggerPing = defineTool(
  'trigger-ping',
  {
    title: 'Ping the client',
    description:
      'Sends the client a ping and waits up to 10 s for its answer. Revision 2026-07-28 has no ping.',
    inputSchema: NO_ARGUMENTS,
    annotations: READS,
  },
  async (_args, _dependencies, { request, signal }) => {
    if (isModern(request))
      throw new UserError('Revision 2026-07-28 has no ping. Connect with an earlier one.');
    await request.mcpReq.send({ method: 'ping' }, { signal, timeout: 10_000 }).catch((error) => {
      throw new UserError(
        `The client did not answer the ping: ${error.message}. It must reply with an empty result.`,
      );
    });
    return say('The client answered the ping.');
  },
);
