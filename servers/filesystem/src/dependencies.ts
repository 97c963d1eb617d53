import type { Workspace } from './domain/change/workspace.ts';
import type { WorkerPool } from './domain/grep/worker-pool.ts';

export interface Dependencies extends Workspace {
  searchers: WorkerPool;
}
