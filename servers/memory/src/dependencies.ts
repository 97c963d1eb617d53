import type { Store } from './domain/store.ts';
import type { VectorIndex } from './optional/embeddings/vector-index.ts';
import type { MirroredStore } from './optional/mirror/mirrored-store.ts';

export interface Dependencies {
  store: Store;
  /** Without --embeddings it only erases what an earlier run left. */
  vectors: Pick<VectorIndex, 'meaningOf' | 'prune'>;
  /** The user's JSONL file, where MEMORY_FILE_PATH names one. */
  file?: Pick<MirroredStore, 'failure' | 'warning' | 'notice' | 'purge'>;
}
