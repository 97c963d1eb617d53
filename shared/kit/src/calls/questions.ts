// https://modelcontextprotocol.io/specification/2026-07-28/client/sampling
// https://modelcontextprotocol.io/specification/2026-07-28/client/elicitation
import type {
  ClientCapabilities,
  CreateMessageResultWithTools,
  ElicitResult,
  InputRequest,
} from '@modelcontextprotocol/server';
import { inputRequired, MissingRequiredClientCapabilityError } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { UserError } from '../common/errors.ts';
import type { Era, Questions } from '../definitions/context.ts';
import { textBlock } from '../results/content.ts';

/** Gets one answer from the client. The eras differ only in how the question is sent. */
export type Ask = <Answer>(question: InputRequest) => Promise<Answer>;

const DECLINED = 'The user said no. They did not agree to this, so nothing was changed. Ask what they want.';
const DISMISSED =
  'The confirmation was closed without an answer, so nothing was changed. A host that runs with no user does this by itself. Ask the user to answer it, or to start the server with --unattended.';

export function createQuestions(capabilities: ClientCapabilities, ask: Ask, era: Era, unattended = false) {
  const { sampling, elicitation } = capabilities;
  // An empty elicitation capability predates URL mode, and means forms.
  const canElicit = elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);

  /** Revision 2026-07-28 has an error of its own for this, which tells the client what to declare. */
  function missingCapabilityError(requiredCapabilities: ClientCapabilities, feature: string): Error {
    const message = `This client does not offer ${feature}. Use other tools, or a client that has it.`;
    if (era === 'legacy') return new UserError(message);
    return new MissingRequiredClientCapabilityError({ requiredCapabilities }, message);
  }

  async function askYesOrNo(message: string): Promise<'accept' | 'decline' | 'cancel'> {
    if (unattended) return 'accept';
    // Accepting the form is the yes. The field is there for clients that cannot show an empty form.
    const form = z.object({ confirm: z.boolean().default(true).meta({ title: 'Go ahead' }) });
    const answer = await questions.elicit(message, form);
    return answer.action === 'accept' && !answer.content.confirm ? 'decline' : answer.action;
  }

  const questions: Questions = {
    clientCan: { sample: sampling !== undefined, elicit: canElicit },

    async sample(params) {
      if (!sampling) throw missingCapabilityError({ sampling: {} }, 'sampling');
      const lacksTools = (params.tools || params.toolChoice) && !sampling.tools;
      if (lacksTools) throw missingCapabilityError({ sampling: { tools: {} } }, 'sampling with tools');
      return ask<CreateMessageResultWithTools>(inputRequired.createMessage(params));
    },

    async sampleText(prompt, options) {
      const messages = [{ role: 'user' as const, content: textBlock(prompt) }];
      const { content } = await questions.sample({ messages, ...options });
      const texts = [content].flat().flatMap((block) => (block.type === 'text' ? [block.text] : []));
      if (texts.length === 0) throw new UserError("The client's model answered without text. Try again.");
      return texts.join('');
    },

    async elicit(message, form) {
      if (!canElicit) throw missingCapabilityError({ elicitation: { form: {} } }, 'elicitation');
      const answer = await ask<ElicitResult>(inputRequired.elicit({ message, requestedSchema: form }));
      if (answer.action !== 'accept') return { action: answer.action };
      const { data, error } = form.safeParse(answer.content ?? {});
      if (!error) return { action: 'accept', content: data };
      throw new UserError(`The user's answer does not fit the form. Ask again.\n${z.prettifyError(error)}`);
    },

    confirm: async (message) => (await askYesOrNo(message)) === 'accept',

    async requireConfirmation(message) {
      const action = await askYesOrNo(message);
      if (action !== 'accept') throw new UserError(action === 'decline' ? DECLINED : DISMISSED);
    },
  };
  return questions;
}
