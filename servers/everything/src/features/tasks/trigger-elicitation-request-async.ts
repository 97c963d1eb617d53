import { ADDS, defineTool, textBlock } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { describeInputs, rawResult, STATUS_OF_FORM } from '../../protocol/forms.ts';
import { formQuestion } from '../../protocol/questions.ts';
import { NO_ARGUMENTS, say } from '../../tools/shared.ts';
import { askAsTask, CLIENT_TASK_MS } from './on-client.ts';

const form = formQuestion(
  'Please fill in this form when you have time.',
  {
    name: { type: 'string', title: 'Name' },
    favoriteColor: {
      type: 'string',
      title: 'Favorite color',
      enum: ['Red', 'Blue', 'Green', 'Yellow', 'Purple'],
    },
    agreeToTerms: { type: 'boolean', title: 'Agree to the terms' },
  },
  ['name'],
);

export const triggerElicitationRequestAsync = defineTool(
  'trigger-elicitation-request-async',
  {
    title: 'Show the user a form, as a task',
    description:
      'Asks the client to show a form as a task, and polls it. Needs revision 2025-11-25 and the tasks.requests.elicitation.create capability.',
    inputSchema: NO_ARGUMENTS,
    annotations: ADDS,
    deadlineMs: CLIENT_TASK_MS,
  },
  async (_args, { peer }: Dependencies, ctx) => {
    const end = await askAsTask(ctx, peer, form);
    if ('reason' in end) return say(`[${end.label}] ${end.reason}\n\nProgress:\n${end.progress}`);
    const { answer } = end;
    const label = { accept: end.label, decline: 'DECLINED', cancel: 'CANCELLED' }[answer.action];
    return {
      content: [
        textBlock(`[${label}] ${STATUS_OF_FORM[answer.action]}`),
        ...describeInputs(form.request, answer),
        textBlock(`\nProgress:\n${end.progress}\n${rawResult(answer).text}`),
      ],
    };
  },
);
