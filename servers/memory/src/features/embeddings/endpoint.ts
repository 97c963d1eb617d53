import { errorCode, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Embedder } from './types.ts';

const BATCH_TIMEOUT_MS = 60_000;

const answerSchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/** An OpenAI-compatible endpoint: https://platform.openai.com/docs/api-reference/embeddings */
export function endpointEmbedder(base: URL, model: string, key: string | undefined): Embedder {
  const url = new URL(base);
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = path.endsWith('/embeddings') ? path : `${path}/embeddings`;
  const closing = new AbortController();
  const failure = (what: string): UserError => new UserError(`the embeddings endpoint ${url.origin} ${what}`);
  return {
    model: `${url.origin}${url.pathname} ${model}`,
    status: undefined,
    started: Promise.resolve(),
    async embed(input, timeoutMs = BATCH_TIMEOUT_MS) {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input }),
        // Facts go only where the user said.
        redirect: 'error',
        signal: AbortSignal.any([closing.signal, AbortSignal.timeout(timeoutMs)]),
      }).catch((error) => {
        throw failure(`did not answer (${errorCode(error.cause) ?? error.name})`);
      });
      const body = await response.json().catch(() => undefined);
      if (!response.ok)
        throw failure(
          `answered ${response.status} for the model ${model}; check --embeddings-model and MEMORY_EMBEDDINGS_KEY`,
        );
      const { data } = answerSchema.safeParse(body);
      if (data?.data.length !== input.length) throw failure('did not answer with a vector for each text');
      return data.data.sort((one, other) => one.index - other.index).map(({ embedding }) => embedding);
    },
    close: async () => closing.abort(),
  };
}
