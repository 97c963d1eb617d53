import { worker } from 'workerpool';
import type { Job } from './job.ts';
import { BUFFER_BYTES, searchFiles } from './search-files.ts';

const buffer = Buffer.allocUnsafe(BUFFER_BYTES);

worker({ run: (job: Job) => searchFiles(job, buffer) });
