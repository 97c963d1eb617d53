import {
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  type RequestStateCodec,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { sha256 } from '../sha256.ts';

/** The answers of earlier rounds, which the client carries for us, signed and tied to one call. */
export interface RoundState {
  call: string;
  answers: Record<string, unknown>;
}

const IS_ANSWER_TO = {
  'roots/list': (answer: unknown) => isSpecType.ListRootsResult(answer),
  'elicitation/create': (answer: unknown) => isSpecType.ElicitResult(answer),
  'sampling/createMessage': (answer: unknown) => isSpecType.CreateMessageResultWithTools(answer),
};

/**
 * Questions in the 2026 era, where a server cannot send requests. An unanswered question stops the handler,
 * the call returns `input_required`, and the client repeats the call with the answer.
 */
export class Rounds {
  readonly #request: ServerContext;
  readonly #codec: () => RequestStateCodec<RoundState>;
  readonly #call: unknown;
  readonly #unanswered = new Map<string, InputRequest>();
  readonly #used = new Map<string, unknown>();
  #answers: Promise<Record<string, unknown>> | undefined;

  constructor(request: ServerContext, codec: () => RequestStateCodec<RoundState>, call: unknown) {
    this.#request = request;
    this.#codec = codec;
    this.#call = call;
  }

  get isWaiting(): boolean {
    return this.#unanswered.size > 0;
  }

  async ask<Answer>(question: InputRequest): Promise<Answer> {
    // Keyed by content: if the facts in a question changed between rounds, the old answer no longer counts.
    const key = question.method === 'roots/list' ? 'roots' : digest(question);
    this.#answers ??= this.#collectAnswers();
    const answer = (await this.#answers)[key];
    if (IS_ANSWER_TO[question.method](answer)) {
      this.#used.set(key, answer);
      return answer as Answer;
    }
    this.#unanswered.set(key, question);
    throw new Error('Waiting for the client to answer in another round');
  }

  async nextRound(): Promise<InputRequiredResult> {
    // Lets questions that were asked side by side join the same round.
    await new Promise(setImmediate);
    const inputRequests = Object.fromEntries(this.#unanswered);
    if (this.#used.size === 0) return inputRequired({ inputRequests });
    const state = { call: digest(this.#call), answers: Object.fromEntries(this.#used) };
    return inputRequired({ inputRequests, requestState: await this.#codec().mint(state) });
  }

  async #collectAnswers(): Promise<Record<string, unknown>> {
    const { inputResponses, requestState } = this.#request.mcpReq;
    const signed = requestState<string>();
    if (signed === undefined) return { ...inputResponses };
    const state = await this.#codec()
      .verify(signed, this.#request)
      .catch(() => undefined);
    if (state?.call === digest(this.#call)) return { ...inputResponses, ...state.answers };
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid or expired requestState. Call again.');
  }
}

function digest(value: unknown): string {
  return sha256().update(JSON.stringify(value)).digest('base64url').slice(0, 22);
}
