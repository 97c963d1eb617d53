import { setTimeout as sleep } from 'node:timers/promises';
import { type Opened, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';

const WAIT_MS = 20_000;

/** Serves while the plumbline-mcp command installs SQLite's addon. `install` gives the reason if that fails. */
export function afterInstall(
  install: Promise<string>,
  open: () => Promise<Opened<Dependencies>>,
): Opened<Dependencies> {
  let opened: Opened<Dependencies> | undefined;
  const opening = install.then(async (failure) => {
    // Node's own SQLite may do without the addon.
    opened = await open().catch((error) => Promise.reject(failure ? new UserError(failure.trim()) : error));
  });
  opening.catch(() => {});
  return {
    async dependenciesFor(caller) {
      await Promise.race([opening, sleep(WAIT_MS, undefined, { ref: false })]);
      if (opened) return opened.dependenciesFor(caller);
      throw new UserError(
        'SQLite is being installed, which happens once and can take a few minutes. Nothing was read or stored. Try again then.',
      );
    },
    isReady: () => opened?.isReady?.() ?? false,
    close: () => opened?.close?.(),
  };
}
