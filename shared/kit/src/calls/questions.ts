import {
  type ClientCapabilities,
  type CreateMessageResultWithTools,
  type ElicitResult,
  type InputRequest,
  inputRequired,
  MissingRequiredClientCapabilityError,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Era } from '../connection.ts';
import { UserError } from '../errors.ts';
import type { Questions } from './context.ts';

/** Gets one answer from the client. How it travels is all that differs between the eras. */
export type Ask = <Answer>(question: InputRequest) => Promise<Answer>;

export function createQuestions(capabilities: ClientCapabilities, ask: Ask, era: Era): Questions {
  const { sampling, elicitation } = capabilities;
  // An empty elicitation capability predates URL mode, and means forms.
  const elicit = elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);

  const questions: Questions = {
    clientCan: { sample: sampling !== undefined, elicit },

    async sample(params) {
      if (!sampling) throw lacks(era, { sampling: {} }, 'sampling, so the server cannot ask its model');
      if ((params.tools || params.toolChoice) && !sampling.tools) {
        throw lacks(era, { sampling: { tools: {} } }, 'sampling with tools');
      }
      return ask<CreateMessageResultWithTools>(inputRequired.createMessage(params));
    },

    async sampleText(prompt, options) {
      const { content } = await questions.sample({
        messages: [{ role: 'user', content: { type: 'text', text: prompt } }],
        ...options,
      });
      const texts = [content].flat().flatMap((block) => (block.type === 'text' ? [block.text] : []));
      if (texts.length === 0) throw new UserError("The client's model answered without text. Try again.");
      return texts.join('');
    },

    async elicit(message, form) {
      if (!elicit) {
        throw lacks(era, { elicitation: { form: {} } }, 'elicitation, so the server cannot ask the user');
      }
      const answer = await ask<ElicitResult>(inputRequired.elicit({ message, requestedSchema: form }));
      if (answer.action !== 'accept') return { action: answer.action };
      const parsed = form.safeParse(answer.content ?? {});
      if (parsed.success) return { action: 'accept', content: parsed.data };
      throw new UserError(
        `The user's answer does not fit the form. Ask again.\n${z.prettifyError(parsed.error)}`,
      );
    },

    async confirm(message) {
      // Accepting the form is the yes. The field is there for clients that cannot show an empty form.
      const form = z.object({ confirm: z.boolean().default(true).meta({ title: 'Go ahead' }) });
      const answer = await questions.elicit(message, form);
      return answer.action === 'accept' && answer.content.confirm;
    },
  };
  return questions;
}

/** Revision 2026-07-28 has an error of its own for this, which tells the client what to declare. */
function lacks(era: Era, requiredCapabilities: ClientCapabilities, feature: string): Error {
  const message = `This client does not offer ${feature}. Use other tools, or a client that has it.`;
  if (era !== 'modern') return new UserError(message);
  return new MissingRequiredClientCapabilityError({ requiredCapabilities }, message);
}
