import type { MirroredStore } from './domain/file/mirrored-store.ts';
import type { Store } from './domain/store.ts';

export interface Dependencies {
  store: Store;
  /** The user's JSONL file, where MEMORY_FILE_PATH names one. */
  file?: Pick<MirroredStore, 'failure' | 'notice' | 'purge'>;
}
