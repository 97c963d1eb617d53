import { definePrompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { PNG } from '../../domain/media.ts';
import { ask, formQuestion } from '../../protocol/questions.ts';
import { NO_ARGUMENTS } from '../../tools/shared.ts';
import { about } from './fixture.ts';

const CONTEXT_QUESTION = formQuestion('What context should the prompt use?', { context: { type: 'string' } });

export const promptFixtures = [
  definePrompt(
    'test_simple_prompt',
    { ...about('simple prompt', 'A fixed text.'), argsSchema: NO_ARGUMENTS },
    () => ({
      messages: [userMessage('This is a simple prompt for testing.')],
    }),
  ),
  definePrompt(
    'test_prompt_with_arguments',
    {
      ...about('prompt with arguments', 'Repeats its two arguments.'),
      argsSchema: z.object({
        arg1: z.string().describe('First test argument'),
        arg2: z.string().describe('Second test argument'),
      }),
      complete: { arg1: (typed) => ['paris', 'park', 'party'].filter((word) => word.startsWith(typed)) },
    },
    ({ arg1, arg2 }) => ({
      messages: [userMessage(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)],
    }),
  ),
  definePrompt(
    'test_prompt_with_embedded_resource',
    {
      ...about('prompt with embedded resource', 'Embeds a fixed text under the given URI.'),
      argsSchema: z.object({
        resourceUri: z.url('Must be a URI, such as test://example').describe('URI of the resource to embed'),
      }),
    },
    ({ resourceUri: uri }) => ({
      messages: [
        userMessage({
          type: 'resource',
          resource: { uri, mimeType: 'text/plain', text: 'Embedded resource content for testing.' },
        }),
        userMessage('Please process the embedded resource above.'),
      ],
    }),
  ),
  definePrompt(
    'test_prompt_with_image',
    { ...about('prompt with image', 'An image and a text.'), argsSchema: NO_ARGUMENTS },
    () => ({
      messages: [userMessage({ type: 'image', ...PNG }), userMessage('Please analyze the image above.')],
    }),
  ),
  definePrompt(
    'test_input_required_result_prompt',
    { ...about('prompt with a question', 'Asks the user for its context.'), argsSchema: NO_ARGUMENTS },
    (_args, _dependencies, ctx) =>
      ask(ctx, { user_context: CONTEXT_QUESTION }, ({ user_context }) => ({
        messages: [userMessage(`Use this context: ${user_context.content?.context ?? 'none'}`)],
      })),
  ),
];
