import { parentPort } from 'node:worker_threads';
import type { Job } from './job.ts';
import { BUFFER_BYTES, searchFiles } from './search-files.ts';

const buffer = Buffer.allocUnsafe(BUFFER_BYTES);

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await searchFiles(job, buffer)));
