import {
  type ClientCapabilities,
  type CreateMessageRequestParams,
  type CreateMessageResultWithTools,
  type ElicitRequestFormParams,
  type ElicitResult,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  isSpecType,
  type ListRootsResult,
  ProtocolError,
  ProtocolErrorCode,
  type RequestStateCodec,
} from '@modelcontextprotocol/server';
import type { CallContext } from '@plumbline-mcp/kit';
import { declaredFeatures } from '../domain/capabilities.ts';

// The kit's ctx.elicit and ctx.sample choose keys and schemas for you. A test target must spell them out,
// so these helpers return the SDK's `input_required` result, which it turns into requests for a 2025 client.

export interface Question<Answer = unknown> {
  request: InputRequest;
  accepts(value: unknown): value is Answer;
}

export type Form = ElicitRequestFormParams['requestedSchema'];

type Questions = Record<string, Question>;
type Answers<Asked> = { [Key in keyof Asked]: Asked[Key] extends Question<infer Answer> ? Answer : never };

const ANSWER_CHECKS = {
  'roots/list': (value: unknown): value is ListRootsResult => isSpecType.ListRootsResult(value),
  'elicitation/create': (value: unknown): value is ElicitResult => isSpecType.ElicitResult(value),
  'sampling/createMessage': (value: unknown): value is CreateMessageResultWithTools =>
    isSpecType.CreateMessageResultWithTools(value),
};

export const isQuestionMethod = (method: unknown): method is InputRequest['method'] =>
  typeof method === 'string' && Object.hasOwn(ANSWER_CHECKS, method);

export const isAnswerTo = (method: InputRequest['method'], value: unknown): boolean =>
  ANSWER_CHECKS[method](value);

/** The capability that a question needs, such as `elicitation.url`. */
export function featureOf({ method, params }: InputRequest): string {
  if (method === 'roots/list') return 'roots';
  if (method === 'sampling/createMessage') return params.tools ? 'sampling.tools' : 'sampling';
  return params.mode === 'url' ? 'elicitation.url' : 'elicitation.form';
}

/** That capability, if the client lacks it. */
export function missingFor(question: InputRequest, capabilities: ClientCapabilities): string | undefined {
  const feature = featureOf(question);
  return declaredFeatures(capabilities).includes(feature) ? undefined : feature;
}

export const formQuestion = (
  message: string,
  properties: Form['properties'],
  required = Object.keys(properties),
): Question<ElicitResult> => ({
  request: {
    method: 'elicitation/create',
    params: { message, requestedSchema: { type: 'object', properties, required } },
  },
  accepts: ANSWER_CHECKS['elicitation/create'],
});

/** Before 2025-11-25 a form has no fields with several choices, and a client may refuse the whole form for one. */
export const fieldsKnownTo = (revision: string, fields: Form['properties']): Form['properties'] =>
  Object.fromEntries(
    Object.entries(fields).filter(([, { type }]) => type !== 'array' || revision >= '2025-11-25'),
  );

export const linkQuestion = (
  params: Parameters<typeof inputRequired.elicitUrl>[0],
): Question<ElicitResult> => ({
  request: inputRequired.elicitUrl(params),
  accepts: ANSWER_CHECKS['elicitation/create'],
});

export const modelQuestion = (
  text: string,
  options: Omit<CreateMessageRequestParams, 'messages'> & { maxTokens: number },
): Question<CreateMessageResultWithTools> => ({
  request: inputRequired.createMessage({
    ...options,
    messages: [{ role: 'user', content: { type: 'text', text } }],
  }),
  accepts: ANSWER_CHECKS['sampling/createMessage'],
});

export const ROOTS_QUESTION: Question<ListRootsResult> = {
  request: { method: 'roots/list', params: {} },
  accepts: ANSWER_CHECKS['roots/list'],
};

export const textOf = ({ content }: CreateMessageResultWithTools): string =>
  [content]
    .flat()
    .map((block) => (block.type === 'text' ? block.text : `[${block.type}]`))
    .join('');

/** Those of `questions` that `answers` leaves open, ready to send. Undefined if there are none. */
export function stillOpen(questions: Questions, answers: Record<string, unknown> = {}) {
  const open = Object.entries(questions).filter(([key, { accepts }]) => !accepts(answers[key]));
  return open.length > 0 ? Object.fromEntries(open.map(([key, { request }]) => [key, request])) : undefined;
}

/** Asks all the questions in one round, and calls `finish` once the call comes back with every answer. */
export function ask<Asked extends Questions, Result>(
  { request }: CallContext,
  questions: Asked,
  finish: (answers: Answers<Asked>) => Result,
  requestState?: string,
): Result | InputRequiredResult {
  const answers = request.mcpReq.inputResponses ?? {};
  if (!stillOpen(questions, answers)) return finish(answers as Answers<Asked>);
  return inputRequired({ inputRequests: stillOpen(questions), requestState });
}

/** What the client carries from round to round. It can read this, but not change it or use it for another tool or subject. */
export interface SignedAnswers {
  tool: string;
  subject: string | undefined;
  answers: Record<string, unknown>;
}

/** Like `ask`, with signed state that keeps earlier answers. `oneByOne` gives each question its own round. */
export async function askWithState<Asked extends Questions, Result>(
  { request, caller: { subject } }: CallContext,
  { tool, codec, oneByOne }: { tool: string; codec: RequestStateCodec<SignedAnswers>; oneByOne?: boolean },
  questions: Asked,
  finish: (answers: Answers<Asked>) => Result,
): Promise<Result | InputRequiredResult> {
  const signed = request.mcpReq.requestState<string>();
  const state = signed === undefined ? undefined : await codec.verify(signed, request).catch(() => undefined);
  if (signed !== undefined && (state?.tool !== tool || state.subject !== subject)) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid or expired requestState. Call again.');
  }
  // Answers count only beside the state that asked for them.
  const given = state ? { ...request.mcpReq.inputResponses, ...state.answers } : {};
  const answers = Object.fromEntries(
    Object.entries(given).filter(
      ([key, value]) => Object.hasOwn(questions, key) && questions[key]?.accepts(value),
    ),
  );
  const open = stillOpen(questions, answers);
  if (!open) return finish(answers as Answers<Asked>);
  const inputRequests = oneByOne ? Object.fromEntries(Object.entries(open).slice(0, 1)) : open;
  return inputRequired({ inputRequests, requestState: await codec.mint({ tool, subject, answers }) });
}
