import type { Store } from './domain/store.ts';
import type { MirroredStore } from './optional/mirror/mirrored-store.ts';

export interface Dependencies {
  store: Store;
  /** The user's JSONL file, where MEMORY_FILE_PATH names one. */
  file?: Pick<MirroredStore, 'failure' | 'warning' | 'notice' | 'purge'>;
}
