import { statSync } from 'node:fs';
import { messageOf, UserError, WorkerPool } from '@plumbline-mcp/kit';
import { type Download, filesIn, install, type ModelFiles } from './install.ts';
import type { Job } from './model.worker.ts';
import type { Embedder } from './types.ts';

/** A model in a process that runs only while it is in use. With `download`, a missing one is installed first. */
export class LocalEmbedder implements Embedder {
  model = '';
  status: string | undefined = 'the model is being installed';
  readonly started: Promise<void>;
  readonly #closing = new AbortController();
  readonly #pool = new WorkerPool<Job, number[][]>(new URL('./model.worker.cjs', import.meta.url), {
    maxWorkers: 1,
    // An ended thread leaves some 200 MB with the allocator. But an Electron host may not be able to start Node.
    workerType: process.versions.electron ? 'thread' : 'process',
    forkOpts: { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
  });
  #files: ModelFiles | undefined;

  constructor(
    model: string,
    folder: string,
    download: Pick<Download, 'env'> | undefined,
    report: (status: string) => void,
  ) {
    const { signal } = this.#closing;
    const setStatus = (status: string): void => {
      if (status !== this.status && !signal.aborted) report(status);
      this.status = status;
    };
    const start = async (): Promise<void> => {
      if (download)
        await install(folder, {
          ...download,
          model,
          signal,
          report: (step) => setStatus(`the server is ${step}`),
        });
      this.#files = filesIn(folder);
      this.model = `${model} ${statSync(this.#files.weights).size}`;
      this.status = undefined;
    };
    this.started = start().catch((error) => setStatus(`the model could not be loaded: ${messageOf(error)}`));
  }

  async embed(texts: string[]): Promise<number[][]> {
    const files = this.#files as ModelFiles;
    return this.#pool.run({ ...files, texts }, { signal: this.#closing.signal }).catch((error) => {
      throw new UserError(
        `the model in ${files.folder} failed (${messageOf(error)}); replace or delete that folder, and run setup`,
      );
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.started;
    if (this.#files) await (await this.#pool.open()).terminate(true);
  }
}
