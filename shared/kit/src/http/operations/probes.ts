import { setTimeout as sleep } from 'node:timers/promises';

const READY_TIMEOUT_MS = 2000;

export type IsReady = () => boolean | Promise<boolean>;

export const isProbe = (path: string): boolean => path === '/healthz' || path === '/readyz';

/** /healthz says that the process lives, and /readyz that it is worth sending calls to. */
export async function answerProbe(path: string, isReady: IsReady): Promise<Response> {
  if (path === '/healthz') return Response.json({ status: 'ok' });
  const answer = Promise.resolve().then(isReady);
  const ready = await Promise.race([answer, sleep(READY_TIMEOUT_MS, false, { ref: false })]).catch(
    () => false,
  );
  return Response.json({ status: ready ? 'ready' : 'not ready' }, { status: ready ? 200 : 503 });
}
