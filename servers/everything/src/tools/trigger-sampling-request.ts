import { ADDS, defineTool, prettyJson } from '@plumbline-mcp/kit';
import { ask, modelQuestion } from '../protocol/questions.ts';
import { samplingArguments, say } from './shared.ts';

export const samplingQuestion = (tool: string, prompt: string, maxTokens: number) =>
  modelQuestion(`Resource ${tool} context: ${prompt}`, {
    systemPrompt: 'You are a helpful test server.',
    temperature: 0.7,
    maxTokens,
  });

export const triggerSamplingRequest = defineTool(
  'trigger-sampling-request',
  {
    title: "Ask the client's model",
    description:
      "Sends a prompt to the client's model and returns the whole answer. Needs the sampling capability.",
    inputSchema: samplingArguments,
    annotations: { ...ADDS, openWorldHint: true },
  },
  ({ prompt, maxTokens }, _dependencies, ctx) =>
    ask(ctx, { answer: samplingQuestion('trigger-sampling-request', prompt, maxTokens) }, ({ answer }) =>
      say(`LLM sampling result: \n${prettyJson(answer)}`),
    ),
);
