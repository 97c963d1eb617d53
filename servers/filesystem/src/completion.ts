import { sep } from 'node:path';
import { type Completer, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { withAdvice } from './domain/failures.ts';
import { Folder } from './domain/walk/folder.ts';

/** Completes a path as a shell does. Outside the sandbox, the only suggestions are the allowed directories. */
export const completePath: Completer<Dependencies> = (typed, { sandbox }) => {
  const allowed = sandbox.directories.map(({ real }) => (real.endsWith(sep) ? real : real + sep));
  const grants = allowed.filter((path) => path.startsWith(typed) && path !== typed);
  if (typed === '') return grants;
  const directory = typed.slice(0, Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(sep)) + 1);
  const start = typed.slice(directory.length).toLowerCase();
  try {
    const inside = Folder.open(sandbox, sandbox.resolve(directory || '.'))
      .entries.filter(({ name }) => name.toLowerCase().startsWith(start))
      .map(({ name, kind }) => directory + name + (kind === 'directory' ? sep : ''));
    return [...new Set([...grants, ...inside])];
  } catch (error) {
    if (withAdvice(error) instanceof UserError) return grants;
    throw error;
  }
};
