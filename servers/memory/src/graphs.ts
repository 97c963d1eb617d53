import type { Caller } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';

/** The graphs of one database: the shared one, and one for each subject. */
export interface Graphs {
  of(subject: string | undefined): Dependencies;
  /** Where a graph is kept: a path, or a URL without credentials. */
  placeOf(subject: string | undefined): string;
  isReady(): boolean | Promise<boolean>;
  close(): Promise<void>;
}

export const graphChooser =
  (graphs: Graphs, { isShared }: { isShared: boolean }) =>
  ({ subject }: Caller): Dependencies =>
    graphs.of(isShared ? undefined : subject);
