import { statSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { messageOf, UserError } from '@plumbline-mcp/kit';
import { install, type LocalModel } from './install.ts';
import type { Reply } from './model.worker.ts';
import type { Embedder } from './types.ts';

/** A model in a worker thread, installed first if need be. `report` hears of each step. */
export class LocalEmbedder implements Embedder {
  model = '';
  status: string | undefined = 'the model is loading';
  readonly started: Promise<void>;
  readonly #closing = new AbortController();
  readonly #waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
  #worker: Worker | undefined;
  #exited: Promise<void> | undefined;
  #requests = 0;

  constructor(local: LocalModel, report: (status: string) => void) {
    const setStatus = (status: string): void => {
      if (status !== this.status && !this.#closing.signal.aborted) report(status);
      this.status = status;
    };
    this.started = this.#start(local, setStatus).catch((error) =>
      setStatus(`the model could not be loaded: ${messageOf(error)}`),
    );
  }

  embed(texts: string[]): Promise<number[][]> {
    return new Promise((resolve, reject) => {
      if (!this.#worker) throw new UserError('the model has stopped; restart the server');
      const id = ++this.#requests;
      this.#waiting.set(id, ({ vectors, error }) => {
        this.#waiting.delete(id);
        if (vectors) resolve(vectors);
        else reject(new UserError(`the model failed (${error})`));
      });
      this.#worker.postMessage({ id, texts });
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.started;
    // Terminating a thread while it is in native code can crash the process.
    this.#worker?.postMessage('close');
    await this.#exited;
  }

  async #start(local: LocalModel, setStatus: (status: string) => void): Promise<void> {
    const { signal } = this.#closing;
    const files = await install({ ...local, signal, report: (step) => setStatus(`the server is ${step}`) });
    signal.throwIfAborted();
    this.model = `${local.model} ${statSync(files.weights).size}`;
    const worker = new Worker(new URL('./model.worker.cjs', import.meta.url), { workerData: files });
    let error = 'it stopped';
    worker.on('message', ({ id, ...reply }: Reply) => this.#waiting.get(id)?.(reply));
    worker.on('error', (cause) => {
      error = messageOf(cause);
    });
    this.#exited = new Promise((resolve) => {
      worker.on('exit', () => {
        this.#worker = undefined;
        for (const settle of this.#waiting.values()) settle({ error });
        resolve();
      });
    });
    this.#worker = worker;
    await this.embed(['ready']);
    this.status = undefined;
  }
}
