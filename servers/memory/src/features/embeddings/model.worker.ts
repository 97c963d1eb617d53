// Runs a sentence-transformers model: tokenize, run the encoder, and average its output over each text's tokens.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import type { ModelFiles } from './install.ts';

const MAX_TOKENS = 128;

export type Request = { id: number; texts: string[] } | 'close';
export type Reply = { id: number; vectors?: number[][]; error?: string };

const { runtime, folder, weights } = workerData as ModelFiles;
const { InferenceSession, Tensor } = createRequire(import.meta.url)(runtime);
const readJson = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const tokenizer = new Tokenizer(readJson('tokenizer.json'), readJson('tokenizer_config.json'));
// One thread, so that indexing leaves the machine usable.
const loading = InferenceSession.create(weights, { intraOpNumThreads: 1, logSeverityLevel: 4 });

async function embed(texts: string[]): Promise<number[][]> {
  const session = await loading;
  const rows: number[][] = texts.map((text) => {
    const { ids } = tokenizer.encode(text);
    return ids.toSpliced(MAX_TOKENS - 1, Math.max(0, ids.length - MAX_TOKENS));
  });
  const width = Math.max(...rows.map(({ length }) => length));
  const tensor = (fill: (id: number | undefined) => number) => {
    const values = rows.flatMap((ids) => Array.from({ length: width }, (_, at) => BigInt(fill(ids[at]))));
    return new Tensor('int64', BigInt64Array.from(values), [rows.length, width]);
  };
  const output = await session.run({
    input_ids: tensor((id) => id ?? 0),
    attention_mask: tensor((id) => Number(id !== undefined)),
    token_type_ids: tensor(() => 0),
  });
  const { data, dims } = output[session.outputNames[0]];
  const size: number = dims[2];
  return rows.map(({ length }, row) =>
    Array.from({ length: size }, (_, component) => {
      let sum = 0;
      for (let token = 0; token < length; token++) sum += data[(row * width + token) * size + component];
      return sum / length;
    }),
  );
}

parentPort?.on('message', (request: Request) => {
  if (request === 'close') return parentPort?.close();
  const reply = (fields: Omit<Reply, 'id'>): void => parentPort?.postMessage({ id: request.id, ...fields });
  embed(request.texts).then(
    (vectors) => reply({ vectors }),
    (error) => reply({ error: error.message }),
  );
});
