import { definePrompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from './dependencies.ts';
import {
  dynamicResource,
  isResourceId,
  parseResourceId,
  RESOURCE_TYPES,
} from './domain/dynamic-resources.ts';
import { ICONS } from './domain/media.ts';

const TEAMS = new Map([
  ['Engineering', ['Alice', 'Bob', 'Charlie']],
  ['Sales', ['David', 'Eve', 'Frank']],
  ['Marketing', ['Grace', 'Henry', 'Iris']],
  ['Support', ['John', 'Kim', 'Lee']],
]);

const startingWith = (typed: string, values: Iterable<string> = []): string[] =>
  [...values].filter((value) => value.toLowerCase().startsWith(typed.toLowerCase()));

const simplePrompt = definePrompt(
  'simple-prompt',
  {
    title: 'Simple prompt',
    description: 'A fixed text. It has an icon.',
    argsSchema: z.object({}),
    icons: ICONS,
  },
  () => ({ messages: [userMessage('This is a simple prompt without arguments.')] }),
);

const argsPrompt = definePrompt(
  'args-prompt',
  {
    title: 'Prompt with arguments',
    description: 'Has one required and one optional argument.',
    argsSchema: z.object({
      city: z.string().describe('A city.'),
      state: z.string().optional().describe('Its state.'),
    }),
  },
  ({ city, state }) => ({
    messages: [userMessage(`What's weather in ${city}${state ? `, ${state}` : ''}?`)],
  }),
);

const completablePrompt = definePrompt(
  'completable-prompt',
  {
    title: 'Prompt with completion',
    description: 'The names that it suggests depend on the department already chosen.',
    argsSchema: z.object({
      department: z.string().describe('A department.'),
      name: z.string().describe('Someone in that department.'),
    }),
    complete: {
      department: (typed) => startingWith(typed, TEAMS.keys()),
      name: (typed, _dependencies, ctx) => startingWith(typed, TEAMS.get(ctx.arguments.department ?? '')),
    },
  },
  ({ department, name }) => ({
    messages: [userMessage(`Please promote ${name} to the head of the ${department} team.`)],
  }),
);

const resourcePrompt = definePrompt(
  'resource-prompt',
  {
    title: 'Prompt with a resource',
    description: 'Embeds one of the dynamic resources.',
    argsSchema: z.object({
      resourceType: z.enum(RESOURCE_TYPES).describe('Text or Blob.'),
      resourceId: z.string().describe('A whole number from 1 up.'),
    }),
    complete: {
      resourceType: (typed) => startingWith(typed, RESOURCE_TYPES),
      resourceId: (typed) => [typed].filter(isResourceId),
    },
  },
  ({ resourceType, resourceId }, { peer }: Dependencies) => {
    const id = parseResourceId(resourceId);
    const text = `This prompt includes the ${resourceType} resource with id: ${id}. Please analyze the following resource:`;
    const resource = dynamicResource(resourceType, id, peer.chance.timeOfDay());
    return { messages: [userMessage(text), userMessage({ type: 'resource', resource })] };
  },
);

export const prompts = [simplePrompt, argsPrompt, completablePrompt, resourcePrompt];
