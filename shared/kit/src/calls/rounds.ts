// Questions in the 2026 era, where a server cannot send requests. When a handler asks something, `ask` throws, the call
// ends with `input_required`, and the client repeats the call with the answer. The handler then runs from its first
// line, and this time `ask` returns. Answers from earlier rounds travel with the client, in a signed `requestState`.
// https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
import { CreateMessageResultWithToolsSchema, ElicitResultSchema } from '@modelcontextprotocol/core';
import type {
  InputRequest,
  InputRequiredResult,
  RequestStateCodec,
  ServerContext,
} from '@modelcontextprotocol/server';
import { inputRequired, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { sha256 } from '../common/sha256.ts';

/** The answers of earlier rounds, tied to one call. */
export interface RoundState {
  call: string;
  answers: Record<string, unknown>;
}

/** Looser than the SDK's schema, which rejects the whole list for one root that is not a `file:` URI. */
export const rootsSchema = z.object({ roots: z.array(z.looseObject({ uri: z.string() })) });

/** The SDK's `isSpecType` would do, but it keeps every schema of the protocol in the bundle, to be built at each start. */
const ANSWER_SCHEMAS = {
  'roots/list': rootsSchema,
  'elicitation/create': ElicitResultSchema,
  'sampling/createMessage': CreateMessageResultWithToolsSchema,
};

const digest = (value: unknown): string =>
  sha256().update(JSON.stringify(value)).digest('base64url').slice(0, 22);

/** `call` is whatever identifies the call. State that was signed for another one is refused. */
export function createRounds(
  request: ServerContext,
  codec: () => RequestStateCodec<RoundState>,
  call: unknown,
) {
  const unanswered = new Map<string, InputRequest>();
  const used = new Map<string, unknown>();
  let answers: Promise<Record<string, unknown>> | undefined;

  async function collectAnswers(): Promise<Record<string, unknown>> {
    const { inputResponses, requestState } = request.mcpReq;
    const signed = requestState<string>();
    if (signed === undefined) return { ...inputResponses };
    const verifying = codec().verify(signed, request);
    const state = await verifying.catch(() => undefined);
    if (state?.call === digest(call)) return { ...inputResponses, ...state.answers };
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid or expired requestState. Call again.');
  }

  return {
    isWaiting: (): boolean => unanswered.size > 0,

    async ask<Answer>(question: InputRequest): Promise<Answer> {
      // Keyed by content: if the facts in a question changed between rounds, the old answer no longer counts.
      const key = question.method === 'roots/list' ? 'roots' : digest(question);
      answers ??= collectAnswers();
      const answer = (await answers)[key];
      if (ANSWER_SCHEMAS[question.method].safeParse(answer).success) {
        used.set(key, answer);
        return answer as Answer;
      }
      unanswered.set(key, question);
      throw new Error('Waiting for the client to answer in another round');
    },

    async nextRound(): Promise<InputRequiredResult> {
      // Lets questions that were asked concurrently join the same round.
      await new Promise(setImmediate);
      const inputRequests = Object.fromEntries(unanswered);
      if (used.size === 0) return inputRequired({ inputRequests });
      const state = { call: digest(call), answers: Object.fromEntries(used) };
      return inputRequired({ inputRequests, requestState: await codec().mint(state) });
    },
  };
}
