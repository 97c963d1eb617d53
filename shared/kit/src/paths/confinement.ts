// https://modelcontextprotocol.io/specification/2026-07-28/client/roots
import type { Root } from '@modelcontextprotocol/server';
import { orUndefined } from '../common/json.ts';
import { type Option, unexpandedVariable } from '../common/options.ts';
import { excerpt } from '../common/wording.ts';
import type { Caller } from '../definitions/context.ts';
import { isInside, toAbsolute } from './absolute.ts';
import { realPathOf } from './real-path.ts';
import { type Directory, type Rule, Sandbox } from './sandbox.ts';

/** The `--roots` flag, for a server's `options`. */
export const ROOTS_OPTION = {
  value: 'MODE',
  choices: ['replace', 'add', 'within', 'ignore'],
  description:
    "How the client's roots combine with the command line (default: they count if it names no folder).",
} as const satisfies Option;

/** How the client's roots combine with the directories on the command line. */
export type RootsMode = (typeof ROOTS_OPTION.choices)[number];

/**
 * The folders on the command line are the grant, and with none the client's roots are. On HTTP the mode is `within`,
 * since a remote client must never widen what the operator allowed.
 */
export function defaultRootsMode(
  { http }: { http: unknown },
  configured: readonly Directory[] = [],
): RootsMode {
  if (http) return 'within';
  return configured.length > 0 ? 'ignore' : 'replace';
}

/** Resolved once: a link that appears on the way later must not move the grant. The directory may come later. */
export function toDirectory(spelling: string): Directory {
  const given = toAbsolute(spelling, process.cwd());
  return { given, real: realPathOf(given) };
}

const ROOTS_ADVICE = "The client's roots allow nothing more unless the server is started with --roots add.";

export interface Confinement {
  configured: readonly Directory[];
  mode: RootsMode;
  rule?: Rule;
}

/**
 * Gives each caller the sandbox that follows from the command line and its own roots.
 * @example
 * const configured = positionals.map(toDirectory);
 * const sandboxFor = confine({ configured, mode: values.roots ?? defaultRootsMode(settings, configured) });
 * return { dependenciesFor: async (caller) => ({ sandbox: await sandboxFor(caller) }) };
 */
export function confine({ configured, mode, rule }: Confinement): (caller: Caller) => Promise<Sandbox> {
  const warnings = configured.flatMap(({ given }) => unexpandedVariable(given) ?? []);
  const withoutRoots = new Sandbox(configured, warnings, rule);
  const rootsIgnored = new Sandbox(configured, [...warnings, ROOTS_ADVICE], rule);
  const byRoots = new WeakMap<readonly Root[], Sandbox>();

  return async (caller) => {
    if (mode === 'ignore') return caller.declaresRoots ? rootsIgnored : withoutRoots;
    const roots = await caller.roots();
    if (!roots?.length) return withoutRoots;
    const known = byRoots.get(roots);
    if (known) return known;
    const { directories, notes, displaced } = combine(mode, configured, roots);
    const sandbox = new Sandbox(directories, [...warnings, ...notes], rule, displaced);
    byRoots.set(roots, sandbox);
    return sandbox;
  };
}

function combine(mode: RootsMode, configured: readonly Directory[], roots: readonly Root[]) {
  const notes: string[] = [];
  const offered = roots.flatMap(({ uri }) => {
    const directory = /^file:\//i.test(uri) && orUndefined(() => toDirectory(uri));
    if (!directory) notes.push(`The client's root ${excerpt(uri)} is not on this machine and was left out.`);
    return directory || [];
  });
  const coveredBy = (others: readonly Directory[]) => (directory: Directory) =>
    others.some((other) => isInside(other.real, directory.real));

  let directories = offered.length > 0 ? offered : [...configured];
  if (mode === 'add') directories = [...configured, ...offered];
  if (mode === 'within' && offered.length > 0) {
    directories = [...offered.filter(coveredBy(configured)), ...configured.filter(coveredBy(offered))];
  }

  const displaced = configured.filter((directory) => !coveredBy(directories)(directory));
  if (!offered.every(coveredBy(directories))) notes.push(ROOTS_ADVICE);
  if (displaced.length > 0) {
    const names = displaced.map(({ real }) => real).join(', ');
    notes.push(
      `The client's roots displaced ${names} from the command line (--roots ${mode}). ` +
        'Start the server with --roots add or --roots ignore to keep it.',
    );
  }
  return {
    directories: [...new Map(directories.map((entry) => [entry.real, entry])).values()],
    notes,
    displaced,
  };
}
