import type { Root } from '@modelcontextprotocol/server';
import type { Caller } from '../calls/context.ts';
import { excerpt, UserError } from '../errors.ts';
import { type Option, unexpandedVariable } from '../launch/options.ts';
import type { Settings } from '../launch/settings.ts';
import { realPathOf } from './real-path.ts';
import { type Directory, type Rule, Sandbox } from './sandbox.ts';
import { isInside, toAbsolute } from './spelling.ts';

export const ROOTS_OPTION = {
  value: 'MODE',
  choices: ['replace', 'add', 'within', 'ignore'],
  description: "How the client's roots combine with the command line (default: replace; within on HTTP).",
} as const satisfies Option;

export type RootsMode = (typeof ROOTS_OPTION.choices)[number];

/** A remote client must never widen what the operator allowed. */
export const defaultRootsMode = ({ http }: Settings): RootsMode => (http ? 'within' : 'replace');

/** Resolved once: a link that appears on the way later must not move the grant. The directory may come later. */
export function toDirectory(spelling: string): Directory {
  const given = toAbsolute(spelling, process.cwd());
  return { given, real: realPathOf(given) };
}

export interface Confinement {
  configured: readonly Directory[];
  mode: RootsMode;
  rule?: Rule;
}

/** Gives each caller the sandbox that follows from the command line and its own roots. */
export function confine({ configured, mode, rule }: Confinement): (caller: Caller) => Promise<Sandbox> {
  const warnings = configured.flatMap(({ given }) => unexpandedVariable(given) ?? []);
  const withoutRoots = new Sandbox(configured, warnings, rule);
  const byRoots = new WeakMap<readonly Root[], Sandbox>();

  return async (caller) => {
    const roots = mode === 'ignore' ? undefined : await caller.roots();
    if (!roots?.length) return withoutRoots;
    const known = byRoots.get(roots);
    if (known) return known;
    const { directories, notes } = combine(mode, configured, roots);
    const sandbox = new Sandbox(directories, [...warnings, ...notes], rule);
    byRoots.set(roots, sandbox);
    return sandbox;
  };
}

function combine(
  mode: RootsMode,
  configured: readonly Directory[],
  roots: readonly Root[],
): { directories: Directory[]; notes: string[] } {
  const notes: string[] = [];
  const offered = roots.flatMap(({ uri }) => {
    try {
      return [toDirectory(uri)];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notes.push(`The client's root ${excerpt(uri)} is not on this machine and was left out.`);
      return [];
    }
  });
  const coveredBy = (others: readonly Directory[]) => (directory: Directory) =>
    others.some((other) => isInside(other.real, directory.real));

  let directories = offered.length > 0 ? offered : [...configured];
  if (mode === 'add') directories = [...configured, ...offered];
  if (mode === 'within' && offered.length > 0) {
    directories = [...offered.filter(coveredBy(configured)), ...configured.filter(coveredBy(offered))];
  }

  const displaced = configured.filter((directory) => !coveredBy(directories)(directory));
  if (displaced.length > 0) {
    const names = displaced.map(({ real }) => real).join(', ');
    notes.push(
      `The client's roots displaced ${names} from the command line (--roots ${mode}). ` +
        'Start the server with --roots add or --roots ignore to keep it.',
    );
  }
  return { directories: [...new Map(directories.map((entry) => [entry.real, entry])).values()], notes };
}
