import type { ElicitResult } from '@modelcontextprotocol/server';
import { ADDS } from '@plumbline-mcp/kit';
import {
  ask,
  askWithState,
  formQuestion,
  missingFor,
  modelQuestion,
  ROOTS_QUESTION,
  textOf,
} from '../../protocol/questions.ts';
import { say } from '../../tools/shared.ts';
import { fixture } from './fixture.ts';

export const NAME_QUESTION = formQuestion('What is your name?', { name: { type: 'string' } });
export const nameIn = ({ content }: ElicitResult): string => String(content?.name ?? 'stranger');

const CONFIRM = formQuestion('Please confirm', { ok: { type: 'boolean' } });
const EVERY_KIND = {
  user_name: NAME_QUESTION,
  greeting: modelQuestion('Generate a greeting', { maxTokens: 50 }),
  client_roots: ROOTS_QUESTION,
};

const named = (suffix: string): string => `test_input_required_result_${suffix}`;
const asking = (description: string, openWorldHint = false) => ({
  description,
  annotations: { ...ADDS, openWorldHint },
});

const confirming = (tool: string, description: string) =>
  fixture(tool, asking(description), (_args, { stateCodec }, ctx) =>
    askWithState(ctx, { tool, codec: stateCodec() }, { confirm: CONFIRM }, ({ confirm }) =>
      say(`state-ok: the form was answered with ${confirm.action}.`),
    ),
  );

export const roundFixtures = [
  fixture(named('elicitation'), asking('Asks for a name, and greets it.'), (_args, _dependencies, ctx) =>
    ask(ctx, { user_name: NAME_QUESTION }, ({ user_name }) => say(`Hello, ${nameIn(user_name)}!`)),
  ),
  fixture(
    named('sampling'),
    asking("Asks the client's model a question.", true),
    (_args, _dependencies, ctx) =>
      ask(
        ctx,
        { capital_question: modelQuestion('What is the capital of France?', { maxTokens: 100 }) },
        (answers) => say(textOf(answers.capital_question)),
      ),
  ),
  fixture(named('list_roots'), { description: "Asks for the client's roots." }, (_args, _dependencies, ctx) =>
    ask(ctx, { client_roots: ROOTS_QUESTION }, ({ client_roots }) =>
      say(`Roots: ${client_roots.roots.map(({ uri }) => uri).join(', ') || 'none'}`),
    ),
  ),
  confirming(named('request_state'), 'Asks for a confirmation, with state that must come back.'),
  confirming(named('tampered_state'), 'Asks for a confirmation, and refuses state that was changed.'),
  fixture(
    named('multiple_inputs'),
    asking('Asks for a form, a sample and roots at once.', true),
    (_args, { stateCodec }, ctx) =>
      askWithState(ctx, { tool: named('multiple_inputs'), codec: stateCodec() }, EVERY_KIND, (answers) =>
        say(
          `${textOf(answers.greeting)} ${nameIn(answers.user_name)}, roots: ${answers.client_roots.roots.length}`,
        ),
      ),
  ),
  fixture(
    named('multi_round'),
    asking('Asks two questions, each in its own round.'),
    (_args, { stateCodec }, ctx) => {
      const steps = {
        step1: formQuestion('Step 1: What is your name?', { name: { type: 'string' } }),
        step2: formQuestion('Step 2: What is your favorite color?', { color: { type: 'string' } }),
      };
      const options = { tool: named('multi_round'), codec: stateCodec(), oneByOne: true };
      return askWithState(ctx, options, steps, ({ step1, step2 }) =>
        say(`${nameIn(step1)} likes ${step2.content?.color ?? 'no color'}.`),
      );
    },
  ),
  fixture(
    named('capabilities'),
    asking('Asks only what the client has declared.', true),
    (_args, { peer }, ctx) => {
      const capabilities = peer.capabilitiesIn(ctx.request);
      const possible = Object.entries(EVERY_KIND).filter(
        ([, { request }]) => !missingFor(request, capabilities),
      );
      return ask(ctx, Object.fromEntries(possible), () =>
        say(`Answered: ${possible.map(([key]) => key).join(', ') || 'nothing'}.`),
      );
    },
  ),
];
