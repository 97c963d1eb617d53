// What `--embeddings local` needs is fetched once, into the data directory, so that nobody else has to install it.
// Each piece is made under a temporary name and renamed when it is whole.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode, UserError } from '@plumbline-mcp/kit';

const RUNTIME = { name: 'onnxruntime-node', version: '1.31.1' };
const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'];
/** In order of preference. */
const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];

export interface LocalModel {
  /** A name on the hub, or an absolute path to a folder. */
  model: string;
  isFolder: boolean;
  dataDirectory: string;
  hub: string;
  env: NodeJS.ProcessEnv;
}

export interface ModelFiles {
  runtime: string;
  folder: string;
  weights: string;
}

type Job = LocalModel & { signal: AbortSignal; report(step: string): void };

export async function install(job: Job): Promise<ModelFiles> {
  const home = join(job.dataDirectory, 'embeddings');
  const folder = job.isFolder ? job.model : join(home, job.model.replace('/', '--'));
  if (!job.isFolder) await makeOnce(folder, (draft) => downloadModel(draft, job));
  const weights = WEIGHTS.map((name) => join(folder, name)).find(existsSync);
  if (!weights || !TOKENIZER_FILES.every((name) => existsSync(join(folder, name)))) {
    throw new UserError(`${folder} must hold ${TOKENIZER_FILES.join(', ')} and onnx/model.onnx`);
  }
  const runtime = join(home, `${RUNTIME.name}-${RUNTIME.version}`);
  await makeOnce(runtime, (draft) => installRuntime(draft, job));
  return { runtime: join(runtime, 'node_modules', RUNTIME.name), folder, weights };
}

async function makeOnce(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return;
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(dirname(folder), '.draft-'));
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    // Another server may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function installRuntime(draft: string, { env, signal, report }: Job): Promise<void> {
  report(`installing ${RUNTIME.name}`);
  await writeFile(
    join(draft, 'package.json'),
    JSON.stringify({ dependencies: { [RUNTIME.name]: RUNTIME.version } }),
  );
  // Its install script only fetches GPU libraries.
  const args = 'install --prefix . --global=false --ignore-scripts --no-audit --no-fund'.split(' ');
  const options = { cwd: draft, env, signal, stdio: 'ignore' } as const;
  const npm =
    process.platform === 'win32'
      ? spawn(`npm ${args.join(' ')}`, { ...options, shell: true })
      : spawn('npm', args, options);
  const [status] = await once(npm, 'exit').catch(() => []);
  if (status !== 0)
    throw new UserError(
      `npm could not install ${RUNTIME.name}; run "plumbline-mcp memory setup --embeddings local" in a terminal that has npm and a network`,
    );
}

async function downloadModel(draft: string, job: Job): Promise<void> {
  for (const choices of [...TOKENIZER_FILES.map((name) => [name]), WEIGHTS]) {
    let status = 404;
    for (const name of choices) if (status === 404) status = await download(name, join(draft, name), job);
    if (status !== 200)
      throw new UserError(
        `${job.hub} answered ${status} for ${choices[0]} of ${job.model}; name a model that has ONNX weights, or a folder, with --embeddings-model`,
      );
  }
}

async function download(name: string, path: string, { hub, model, signal, report }: Job): Promise<number> {
  const response = await fetch(`${hub}/${model}/resolve/main/${name}`, { signal }).catch((error) => {
    throw new UserError(
      `${hub} could not be reached (${errorCode(error.cause) ?? error.name}); check the network, or name a folder with --embeddings-model`,
    );
  });
  const { body, status, headers } = response;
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
  await mkdir(dirname(path), { recursive: true });
  await pipeline(withProgress(body as unknown as AsyncIterable<Uint8Array>), createWriteStream(path));
  return status;
}
