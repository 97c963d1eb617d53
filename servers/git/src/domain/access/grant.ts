import { type Caller, confine, type Directory, type RootsMode, type Sandbox } from '@plumbline-mcp/kit';

/** Where a caller may work: inside a sandbox, or anywhere. */
export type Grant = Sandbox | 'anywhere';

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
    if (isOpen && mode !== 'ignore' && (await caller.roots())?.length) isOpen = false;
    return isOpen ? 'anywhere' : sandboxOf(caller);
  };
}
