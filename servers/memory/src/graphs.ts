import { type Caller, toDirectory, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';

/** The graphs of one database: the shared one, and one for each subject or project. */
export interface Graphs {
  of(subject: string | undefined): Dependencies;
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

/** Gives each caller its graph. */
export function graphChooser(
  graphs: Graphs,
  { isShared, isPerProject }: { isShared: boolean; isPerProject: boolean },
) {
  return async (caller: Caller): Promise<Dependencies> => {
    const subject = isShared ? undefined : caller.subject;
    if (!isPerProject || !caller.declaresRoots) return graphs.of(subject);
    const roots = await caller.roots();
    // Guessing would put one project's facts in another's graph.
    if (!roots)
      throw new UserError('The client has not named its roots, so the project is unknown. Try again.');
    return graphs.of(roots[0] ? projectSubject(subject, roots[0].uri) : subject);
  };
}
