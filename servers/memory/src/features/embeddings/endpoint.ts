import { errorCode, excerpt, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { BatchError } from './model.ts';
import type { Embedder } from './types.ts';

const BATCH_TIMEOUT_MS = 60_000;
/** The wait after a 429 that names none. */
const DEFAULT_WAIT_MS = 20_000;
/** Ollama answers 500 for some texts. */
const BATCH_STATUSES = [400, 413, 422, 500];

/** OpenAI nests the message, Ollama's own routes do not, and other servers call it something else. */
const reasonSchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

const answerSchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/** An OpenAI-compatible endpoint: https://platform.openai.com/docs/api-reference/embeddings */
export function endpointEmbedder(base: URL, model: string, key: string | undefined): Embedder {
  const url = new URL(base);
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = path.endsWith('/embeddings') ? path : `${path}/embeddings`;
  const closing = new AbortController();
  const saying = (what: string): string => `the embeddings endpoint ${url.origin} ${what}`;
  let pause = { until: 0, reason: '' };
  return {
    model: `${url.origin}${url.pathname} ${model}`,
    status: undefined,
    started: Promise.resolve(),
    async embed(input, timeoutMs = BATCH_TIMEOUT_MS) {
      if (Date.now() < pause.until) throw new UserError(pause.reason);
      // Node 20 may collect the signal of AbortSignal.timeout while only AbortSignal.any refers to it.
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), timeoutMs);
      const { response, text } = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input }),
        // Facts go only where the user said.
        redirect: 'error',
        signal: AbortSignal.any([closing.signal, timeout.signal]),
      })
        .then(async (response) => ({ response, text: await response.text() }))
        .catch((error) => {
          if (timeout.signal.aborted) throw new BatchError(saying(`did not answer in ${timeoutMs / 1000} s`));
          throw new UserError(saying(`did not answer (${errorCode(error.cause) ?? error.name})`));
        })
        .finally(() => clearTimeout(timer));
      const body = await new Response(text).json().catch(() => undefined);
      if (!response.ok) {
        const given = reasonSchema.safeParse(body).data ?? text.trim();
        const quoted =
          given && ` (${JSON.stringify(excerpt(key ? given.replaceAll(key, '…') : given, 300))})`;
        const advice = [401, 403, 404].includes(response.status)
          ? '; check --embeddings-model and MEMORY_EMBEDDINGS_KEY'
          : '';
        const reason = saying(`answered ${response.status} for the model ${model}${quoted}${advice}`);
        pause = { until: retryTimeOf(response), reason };
        throw BATCH_STATUSES.includes(response.status) ? new BatchError(reason) : new UserError(reason);
      }
      const { data } = answerSchema.safeParse(body);
      if (data?.data.length !== input.length)
        throw new BatchError(saying('did not answer with a vector for each text'));
      return data.data.sort((one, other) => one.index - other.index).map(({ embedding }) => embedding);
    },
    close: async () => closing.abort(),
  };
}

/** Retry-After holds seconds or a date. */
function retryTimeOf({ headers, status }: Response): number {
  const after = headers.get('retry-after') ?? '';
  if (/^[\d.]+$/.test(after)) return Date.now() + 1000 * Number(after);
  return Date.parse(after) || (status === 429 ? Date.now() + DEFAULT_WAIT_MS : 0);
}
