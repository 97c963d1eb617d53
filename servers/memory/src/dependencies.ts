import type { Store } from './domain/store.ts';

/** The caller's graph. Features add to it what their own tools need. */
export interface Dependencies {
  store: Store;
  /** A file that the graph is kept in step with, and what a reader should know of it. */
  file?: { notice: string | undefined };
}
