import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { ADDS, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { ask, formQuestion } from '../../protocol/questions.ts';
import { say } from '../../tools/shared.ts';
import type { AsksFirst } from '../tasks/extension-2026.ts';
import { asTask } from '../tasks/support.ts';
import { fixture } from './fixture.ts';
import { NAME_QUESTION, nameIn } from './rounds.ts';

const confirmation = (message: string) => formQuestion(message, { confirm: { type: 'boolean' } }, []);

const asksFirst = { user_name: NAME_QUESTION };

export const taskFixtures: AsksFirst[] = [
  fixture(
    'greet',
    {
      description: 'Greets a name, never as a task.',
      inputSchema: z.object({ name: z.string().describe('Whom to greet.') }),
    },
    ({ name }) => say(`Hello, ${name}!`),
  ),
  fixture(
    'slow_compute',
    {
      description: 'Waits, as a task if the client has them.',
      inputSchema: z.object({
        seconds: z.number().min(0).max(3000).default(1).describe('How long to wait.'),
        label: z.string().default('The work').describe('Repeated in the result.'),
      }),
      ...asTask('optional'),
    },
    ({ seconds, label }, _dependencies, { signal }) =>
      sleep(seconds * 1000, say(`${label} took ${seconds} s.`), { signal }),
  ),
  fixture(
    'failing_job',
    { description: 'A task that ends in a tool error after a second.', ...asTask('required') },
    async (_args, _dependencies, { signal }) => {
      await sleep(1000, undefined, { signal });
      throw new UserError('This job always fails. Use slow_compute for one that succeeds.');
    },
  ),
  fixture(
    'protocol_error_job',
    { description: 'A task that ends in a JSON-RPC error.', ...asTask('optional') },
    () => {
      throw new ProtocolError(ProtocolErrorCode.InternalError, 'This job always ends in a protocol error.');
    },
  ),
  fixture(
    'confirm_delete',
    {
      description: 'A task that waits for one form. It deletes nothing.',
      inputSchema: z.object({ filename: z.string().default('example.txt').describe('Named in the form.') }),
      annotations: ADDS,
      ...asTask('optional'),
    },
    ({ filename }, _dependencies, ctx) =>
      ask(ctx, { form: confirmation(`Delete ${filename}?`) }, ({ form }) => {
        const isConfirmed = form.action === 'accept' && form.content?.confirm !== false;
        return say(`Deleting ${filename} was ${isConfirmed ? 'confirmed' : 'refused'}. No file was touched.`);
      }),
  ),
  fixture(
    'multi_input',
    { description: 'A task that waits for two forms at once.', annotations: ADDS, ...asTask('optional') },
    (_args, _dependencies, ctx) =>
      ask(ctx, { name: NAME_QUESTION, go: confirmation('Go on?') }, ({ name, go }) =>
        say(`${nameIn(name)} answered with ${go.action}.`),
      ),
  ),
  {
    ...fixture(
      'test_tool_with_task',
      {
        description: 'Asks for a name first, and then greets it in a task.',
        annotations: ADDS,
        ...asTask('required'),
      },
      (_args, _dependencies, ctx) =>
        ask(ctx, asksFirst, ({ user_name }) => say(`Hello, ${nameIn(user_name)}!`)),
    ),
    asksFirst,
  },
];
