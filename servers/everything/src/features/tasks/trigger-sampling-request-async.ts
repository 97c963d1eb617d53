import { ADDS, defineTool, prettyJson } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { samplingArguments, say } from '../../tools/shared.ts';
import { samplingQuestion } from '../../tools/trigger-sampling-request.ts';
import { askAsTask, CLIENT_TASK_MS } from './on-client.ts';

const name = 'trigger-sampling-request-async';

export const triggerSamplingRequestAsync = defineTool(
  name,
  {
    title: "Ask the client's model, as a task",
    description:
      'Asks the client to run a sampling request as a task, and polls it. Needs revision 2025-11-25 and the tasks.requests.sampling.createMessage capability.',
    inputSchema: samplingArguments,
    annotations: { ...ADDS, openWorldHint: true },
    deadlineMs: CLIENT_TASK_MS,
  },
  async ({ prompt, maxTokens }, { peer }: Dependencies, ctx) => {
    const end = await askAsTask(ctx, peer, samplingQuestion(name, prompt, maxTokens));
    const outcome =
      'answer' in end ? `Async sampling completed!\n\nResult:\n${prettyJson(end.answer)}` : end.reason;
    return say(`[${end.label}] ${outcome}\n\nProgress:\n${end.progress}`);
  },
);
