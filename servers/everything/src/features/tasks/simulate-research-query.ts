import { setTimeout as sleep } from 'node:timers/promises';
import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { ask, formQuestion } from '../../protocol/questions.ts';
import { say } from '../../tools/shared.ts';
import { asTask } from './support.ts';

const STAGES = ['Gathering sources', 'Analyzing content', 'Synthesizing findings', 'Generating report'];

function clarification(topic: string) {
  const meanings = /python/i.test(topic)
    ? ['programming', 'snake', 'comedy']
    : ['technical', 'historical', 'current'];
  return formQuestion(`"${topic}" could mean several things. Which one is meant?`, {
    interpretation: {
      type: 'string',
      title: 'Meaning',
      oneOf: meanings.map((value) => ({ const: value, title: value })),
    },
  });
}

export const simulateResearchQuery = defineTool(
  'simulate-research-query',
  {
    title: 'Research a topic, as a task',
    description: 'Pretends to research in four stages, each with its status message. It runs only as a task.',
    inputSchema: z.object({
      topic: z.string().describe('What to research.'),
      ambiguous: z.boolean().default(false).describe('First ask the user what is meant, if the client can.'),
      stageMs: z.int().min(0).max(60_000).default(1000).describe('How long each stage takes, in ms.'),
    }),
    annotations: ADDS,
    ...asTask('required'),
  },
  ({ topic, ambiguous, stageMs }, _dependencies, ctx) => {
    const research = async (meaning?: unknown) => {
      for (const [index, stage] of STAGES.entries()) {
        ctx.progress(index, STAGES.length, `${stage}...`);
        await sleep(stageMs, undefined, { signal: ctx.signal });
      }
      const stages = STAGES.map((stage, index) => `- Stage ${index + 1}: ${stage}`).join('\n');
      return say(
        `# Research Report: ${topic}${meaning ? ` (${meaning})` : ''}\n\n${stages}\n\nNothing was really looked up.`,
      );
    };
    if (!ambiguous || !ctx.clientCan.elicit) return research();
    return ask(ctx, { meaning: clarification(topic) }, ({ meaning }) =>
      research(meaning.content?.interpretation),
    );
  },
);
