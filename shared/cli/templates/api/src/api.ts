import { setTimeout as sleep } from 'node:timers/promises';
import { excerpt, messageOf, UserError } from '@plumbline-mcp/kit';

const MAX_TRIES = 3;
const MAX_WAIT_SECONDS = 10;

export type Api = ReturnType<typeof connectApi>;

export function connectApi(base: string | undefined, token: string | undefined) {
  /** `request` is a method and a path, such as `GET tickets`. */
  return async <Answer>(request: string, signal: AbortSignal, body?: object): Promise<Answer> => {
    // Checked in each call, so that the model can tell the user what is missing.
    if (!base || !token) throw new UserError("Set TICKETS_URL and TICKETS_TOKEN in this server's entry.");
    const [method, path] = request.split(' ');
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    // An API may quote the request, so the token is taken out of all that comes back.
    const masked = (text: string) => text.replaceAll(token, '[token]');
    const failure = (cause: string, status = 500) =>
      new UserError(`${request} failed: ${excerpt(masked(cause), 500)}`, {
        notFound: status === 404,
        upstream: ![400, 404, 422].includes(status),
      });
    for (let tries = 1; ; tries++) {
      const { response, text } = await fetch(`${base.replace(/\/$/, '')}/${path}`, {
        method,
        headers,
        signal,
        body: JSON.stringify(body),
      })
        .then(async (response) => ({ response, text: masked(await response.text()) }))
        .catch((error) => Promise.reject(failure(`${messageOf(error.cause ?? error)}. Check TICKETS_URL.`)));
      if (response.ok && text && !response.headers.get('content-type')?.includes('json'))
        throw failure('the answer is not JSON. Check TICKETS_URL.');
      if (response.ok) return JSON.parse(text || '{}');
      if (response.status !== 429) throw failure(`${response.status} ${text}`, response.status);
      const after = response.headers.get('retry-after') ?? `${tries}`;
      const seconds = /^\d+$/.test(after)
        ? Number(after)
        : Math.ceil((Date.parse(after) - Date.now()) / 1000);
      if (tries === MAX_TRIES || seconds > MAX_WAIT_SECONDS)
        throw failure(`too many requests. Try again in ${seconds} s.`);
      await sleep(Math.max(0, seconds) * 1000, undefined, { signal });
    }
  };
}
