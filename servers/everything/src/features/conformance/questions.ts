import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import {
  ask,
  type Form,
  fieldsKnownTo,
  formQuestion,
  modelQuestion,
  textOf,
} from '../../protocol/questions.ts';
import { say } from '../../tools/shared.ts';
import { fixture } from './fixture.ts';

const titled = (noun: string) =>
  ['First', 'Second', 'Third'].map((place, index) => ({
    const: `value${index + 1}`,
    title: `${place} ${noun}`,
  }));
const OPTIONS = ['option1', 'option2', 'option3'];

const formFixture = (name: string, description: string, properties: Form['properties']) =>
  fixture(name, { description, annotations: ADDS }, (_args, { peer }, ctx) => {
    const question = formQuestion('Please fill in the form.', fieldsKnownTo(peer.revision, properties), []);
    return ask(ctx, { form: question }, ({ form }) =>
      say(`Elicitation completed: action=${form.action}, content=${JSON.stringify(form.content ?? {})}`),
    );
  });

export const questionFixtures = [
  fixture(
    'test_sampling',
    {
      description: "Sends the prompt to the client's model.",
      inputSchema: z.object({ prompt: z.string().describe('What to ask.') }),
      annotations: { ...ADDS, openWorldHint: true },
    },
    ({ prompt }, _dependencies, ctx) =>
      ask(ctx, { answer: modelQuestion(prompt, { maxTokens: 100 }) }, ({ answer }) =>
        say(`LLM response: ${textOf(answer)}`),
      ),
  ),
  fixture(
    'test_missing_capability',
    {
      description: 'Needs sampling, and so fails for a client without it.',
      annotations: { ...ADDS, openWorldHint: true },
    },
    (_args, _dependencies, ctx) =>
      ask(ctx, { answer: modelQuestion('Say anything.', { maxTokens: 20 }) }, () =>
        say('The client has sampling.'),
      ),
  ),
  fixture(
    'test_elicitation',
    {
      description: 'Asks the user for a name and an email address.',
      inputSchema: z.object({ message: z.string().describe('Shown above the form.') }),
      annotations: ADDS,
    },
    ({ message }, _dependencies, ctx) => {
      const question = formQuestion(message, {
        username: { type: 'string', description: "User's response" },
        email: { type: 'string', description: "User's email address" },
      });
      return ask(ctx, { form: question }, ({ form }) =>
        say(`User response: action: ${form.action}, content: ${JSON.stringify(form.content ?? {})}`),
      );
    },
  ),
  formFixture('test_streaming_elicitation', 'Shows a form with one field.', { note: { type: 'string' } }),
  formFixture('test_elicitation_sep1034_defaults', 'Shows a form with a default for each type of field.', {
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  formFixture('test_elicitation_sep1330_enums', 'Shows a form with the five kinds of enum.', {
    untitledSingle: { type: 'string', enum: OPTIONS },
    titledSingle: { type: 'string', oneOf: titled('Option') },
    legacyEnum: {
      type: 'string',
      enum: ['opt1', 'opt2', 'opt3'],
      enumNames: ['Option One', 'Option Two', 'Option Three'],
    },
    untitledMulti: { type: 'array', items: { type: 'string', enum: OPTIONS } },
    titledMulti: { type: 'array', items: { anyOf: titled('Choice') } },
  }),
];
