import { setTimeout as sleep } from 'node:timers/promises';
import { createRequestStateCodec } from '@modelcontextprotocol/server';
import { excerpt, type Launch, type Opened, openFeatures, UsageError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { type DownloadLimits, parseDomains } from './domain/download.ts';
import { MASK } from './domain/masking.ts';
import { createExtension } from './extension.ts';
import type { OPTIONS } from './options.ts';
import { Peers } from './protocol/peer.ts';
import type { Wire } from './wire/tap.ts';

const LAST_OUTPUT_MS = 5000;

export type Started = Launch<typeof OPTIONS>;

/** Sets up what the tools and the transports share. */
export async function open(launch: Started): Promise<Opened<Dependencies> & { wire: Wire }> {
  const { values, env, settings } = launch;
  const downloadLimits = readDownloadLimits(launch);
  const environment = values['reveal-env']
    ? { ...env }
    : Object.fromEntries(Object.keys(env).map((name) => [name, MASK]));
  const core: Wire = { peers: new Peers(values.seed), taps: [], sending: new Set() };
  const wire = await openFeatures(launch, core);

  let codec: ReturnType<Dependencies['stateCodec']> | undefined;
  const stateCodec: Dependencies['stateCodec'] = () => {
    codec ??= createRequestStateCodec({
      key: settings.stateSecret ?? crypto.getRandomValues(new Uint8Array(32)),
    });
    return codec;
  };

  return {
    wire,
    dependenciesFor: (caller) => ({
      ...wire,
      peer: wire.peers.of(caller),
      environment,
      downloadLimits,
      stateCodec,
    }),
    extension: createExtension(wire, {
      revision: values.protocol,
      listTtlMs: values['list-ttl'],
      maxSessions: settings.http?.maxSessions ?? 0,
    }),
    close: async () => void (await Promise.race([Promise.allSettled(wire.sending), sleep(LAST_OUTPUT_MS)])),
  };
}

function readDownloadLimits({ values, env }: Started): DownloadLimits {
  const positive = (name: string, fallback: number): number => {
    const text = env[name]?.trim();
    if (!text || /^[1-9]\d{0,8}$/.test(text)) return text ? Number(text) : fallback;
    throw new UsageError(`${name} must be a whole number from 1 to 999999999, not "${excerpt(text)}".`);
  };
  return {
    domains: [env.GZIP_ALLOWED_DOMAINS ?? '', ...values['allow-domain']].flatMap(parseDomains),
    maxBytes: positive('GZIP_MAX_FETCH_SIZE', 10 * 2 ** 20),
    timeoutMs: positive('GZIP_MAX_FETCH_TIME_MILLIS', 30_000),
  };
}
