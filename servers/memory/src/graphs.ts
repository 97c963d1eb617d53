import { type Caller, toDirectory, UserError } from '@plumbline-mcp/kit';
import { LRUCache } from 'lru-cache';
import type { Dependencies } from './dependencies.ts';
import type { Embedder, VectorTable } from './optional/embeddings/types.ts';
import { VectorIndex } from './optional/embeddings/vector-index.ts';

/** Graphs whose vectors stay in memory. */
const MAX_INDEXES = 32;

export type Graph = Omit<Dependencies, 'vectors'>;

/** The graphs of one database: the shared one, and one for each subject or project. */
export interface Graphs {
  of(subject: string | undefined): Graph;
  vectorsOf(subject: string | undefined): VectorTable;
  /** Where a graph is kept: a path, or a URL without credentials. */
  placeOf(subject: string | undefined): string;
  isReady(): boolean | Promise<boolean>;
  close(): Promise<void>;
}

/** A project's graph is stored as that of a subject with this name. `root` is a path or a URI. */
export const projectSubject = (subject: string | undefined, root: string): string =>
  JSON.stringify({
    subject,
    project: /^(?!file:)[a-z][a-z\d+.-]+:/i.test(root) ? root : toDirectory(root).real,
  });

export interface Choice {
  isShared: boolean;
  isPerProject: boolean;
  embedder: Embedder | undefined;
}

/** Gives each caller its graph. */
export function graphChooser(graphs: Graphs, { isShared, isPerProject, embedder }: Choice) {
  const indexes = new LRUCache<string, VectorIndex>({
    max: MAX_INDEXES,
    dispose: (index) => void index.close(),
  });

  function dependenciesOf(subject: string | undefined): Dependencies {
    const graph = graphs.of(subject);
    const key = JSON.stringify([subject]);
    const vectors = indexes.get(key) ?? new VectorIndex(graph.store, graphs.vectorsOf(subject), embedder);
    indexes.set(key, vectors);
    vectors.wake();
    return { ...graph, vectors };
  }

  async function dependenciesFor(caller: Caller): Promise<Dependencies> {
    const subject = isShared ? undefined : caller.subject;
    if (!isPerProject || !caller.declaresRoots) return dependenciesOf(subject);
    const roots = await caller.roots();
    // Guessing would put one project's facts in another's graph.
    if (!roots)
      throw new UserError('The client has not named its roots, so the project is unknown. Try again.');
    return dependenciesOf(roots[0] ? projectSubject(subject, roots[0].uri) : subject);
  }

  async function close(): Promise<void> {
    await Promise.all([...[...indexes.values()].map((index) => index.close()), embedder?.close()]);
    await graphs.close();
  }

  if (embedder) dependenciesOf(undefined);
  return { dependenciesFor, isReady: graphs.isReady, close };
}
