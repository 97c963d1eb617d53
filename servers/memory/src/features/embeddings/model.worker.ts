// Runs a sentence-transformers model: tokenize, run the encoder, and average its output over each text's tokens.
// The runtime is WebAssembly, so one file serves every system.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import runtime from 'onnxruntime-web/ort-wasm-simd-threaded.wasm';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { ModelFiles } from './install.ts';

const MAX_TOKENS = 128;

export type Job = ModelFiles & { texts: string[] };

async function load({ folder, weights }: ModelFiles) {
  const readJson = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  // One thread, so that indexing leaves the machine usable.
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = readFileSync(new URL(runtime, import.meta.url));
  return {
    tokenizer: new Tokenizer(readJson('tokenizer.json'), readJson('tokenizer_config.json')),
    session: await InferenceSession.create(readFileSync(weights), { logSeverityLevel: 4 }),
  };
}

const loaded = new Map<string, ReturnType<typeof load>>();

serveJobs(async ({ texts, ...files }: Job) => {
  const loading = loaded.get(files.weights) ?? load(files);
  loaded.set(files.weights, loading);
  const { tokenizer, session } = await loading;
  const vectors: number[][] = [];
  for (const text of texts) {
    const all: number[] = tokenizer.encode(text).ids;
    const ids = all.toSpliced(MAX_TOKENS - 1, Math.max(0, all.length - MAX_TOKENS));
    const tensor = (values: number[]) =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const data = output[session.outputNames[0] ?? '']?.data as Float32Array;
    const size = data.length / ids.length;
    const sumOf = (component: number) =>
      ids.reduce((sum, _, token) => sum + (data[token * size + component] ?? 0), 0);
    vectors.push(Array.from({ length: size }, (_, component) => sumOf(component) / ids.length));
  }
  return vectors;
});
