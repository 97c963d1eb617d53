import { setTimeout as sleep } from 'node:timers/promises';
import { defineTool, READS } from '@plumbline-mcp/kit';
import { NO_ARGUMENTS, say } from './shared.ts';

export const triggerStreamResumption = defineTool(
  'trigger-stream-resumption',
  {
    title: 'Make the client resume a stream',
    description:
      "Closes this call's stream before the result, which the client must then fetch with Last-Event-ID. Only Streamable HTTP in 2025-11-25 can do that; elsewhere the result just says so.",
    inputSchema: NO_ARGUMENTS,
    annotations: READS,
  },
  async (_args, _dependencies, ctx) => {
    const closeStream = ctx.request.http?.closeSSE;
    if (!closeStream) return say('This transport and revision cannot resume a stream, so none was closed.');
    closeStream();
    await sleep(100, undefined, { signal: ctx.signal });
    return say('This result came on a resumed stream.');
  },
);
