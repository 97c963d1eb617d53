// A local model is downloaded once, into the data directory. It gets its name there only when it is whole.
import { createWriteStream, existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode, UserError } from '@plumbline-mcp/kit';

const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'];
/** In order of preference. */
const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];
const STALL_MS = 60_000;

export interface ModelFiles {
  folder: string;
  weights: string;
}

export interface Download {
  /** Its name on the hub. */
  model: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  report(step: string): void;
}

export function filesIn(folder: string): ModelFiles {
  const weights = WEIGHTS.map((name) => join(folder, name)).find(existsSync);
  if (weights && TOKENIZER_FILES.every((name) => existsSync(join(folder, name)))) return { folder, weights };
  throw new UserError(`${folder} must hold ${TOKENIZER_FILES.join(', ')} and onnx/model.onnx`);
}

export async function install(folder: string, job: Download): Promise<void> {
  if (existsSync(folder)) return;
  if (/^(1|true|on|yes)$/i.test(job.env.HF_HUB_OFFLINE ?? ''))
    throw new UserError('HF_HUB_OFFLINE forbids its download');
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(dirname(folder), '.draft-'));
  try {
    await download(draft, job);
    await rename(draft, folder);
  } catch (error) {
    // Another server may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function download(draft: string, { model, env, signal, report }: Download): Promise<void> {
  const { EnvHttpProxyAgent, fetch } = await import('./undici.lazy.ts');
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const variable = (name: string): string => env[name.toLowerCase()] || env[name] || '';
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: variable('HTTP_PROXY') || variable('ALL_PROXY'),
    httpsProxy: variable('HTTPS_PROXY') || variable('ALL_PROXY'),
    noProxy: variable('NO_PROXY'),
    headersTimeout: STALL_MS,
    bodyTimeout: STALL_MS,
  });

  async function save(name: string): Promise<number> {
    const { body, status, headers } = await fetch(`${hub}/${model}/resolve/main/${name}`, {
      signal,
      dispatcher,
    });
    if (status !== 200 || !body) return status;
    const size = Number(headers.get('content-length')) || Infinity;
    async function* withProgress(chunks: AsyncIterable<Uint8Array>) {
      let done = 0;
      for await (const chunk of chunks) {
        done += chunk.length;
        if (name.endsWith('.onnx'))
          report(`downloading ${model}, ${10 * Math.min(10, Math.floor((10 * done) / size))}%`);
        yield chunk;
      }
    }
    const path = join(draft, name);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(withProgress(body), createWriteStream(path));
    // A network's sign-in page is not the model.
    if (name.endsWith('.json')) JSON.parse(readFileSync(path, 'utf8'));
    return status;
  }

  try {
    for (const choices of [...TOKENIZER_FILES.map((name) => [name]), WEIGHTS]) {
      let status = 404;
      for (const name of choices) if (status === 404) status = await save(name);
      if (status !== 200)
        throw new UserError(
          `${hub} answered ${status} for ${choices[0]} of ${model}; name a model that has ONNX weights, or a folder, with --embeddings-model`,
        );
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { cause, name } = error as Error;
    throw new UserError(
      `the download from ${hub} failed (${errorCode(cause ?? error) ?? name}); check the network and HTTPS_PROXY, or name a folder with --embeddings-model`,
    );
  } finally {
    await dispatcher.destroy();
  }
}
