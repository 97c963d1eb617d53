import { type Caller, confine, type Directory, type RootsMode, Sandbox } from '@plumbline-mcp/kit';

/** Where a caller may work: inside a sandbox, or anywhere. */
export type Grant = Sandbox | 'anywhere';

/** A client that fails to name its roots may well have meant to confine the server. */
const AWAITING_ROOTS = new Sandbox(
  [],
  ['The client offers roots but has not named them. To do without, use --repository DIR or --roots ignore.'],
);

/**
 * Gives each caller its grant. With `startsOpen` that is everything, until the client first names a root:
 * from then on, taking the roots away closes the server rather than opening it.
 */
export function grants(
  configured: readonly Directory[],
  mode: RootsMode,
  startsOpen: boolean,
): (caller: Caller) => Promise<Grant> {
  const sandboxOf = confine({ configured, mode });
  let isOpen = startsOpen;
  return async (caller) => {
    if (isOpen && mode !== 'ignore') {
      const roots = await caller.roots();
      if (roots?.length) isOpen = false;
      else if (!roots && caller.declaresRoots) return AWAITING_ROOTS;
    }
    return isOpen ? 'anywhere' : sandboxOf(caller);
  };
}
