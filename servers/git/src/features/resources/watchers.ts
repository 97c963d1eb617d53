import { relative } from 'node:path';
import { isInside, type StopWatching, withSlashes } from '@plumbline-mcp/kit';
import type { FSWatcher } from 'chokidar';
import type { Dependencies } from '../../dependencies.ts';
import type { Layout } from '../../domain/access/layouts.ts';

/** One git command moves several files. Longer than chokidar's own 50 ms, in which it drops repeats. */
const SETTLE_MS = 75;
const OWN_STATE = /^((?!PLUMBLINE)\w*HEAD|index|reftable(\/.*)?|rebase-(merge|apply)|sequencer|BISECT_LOG)$/;
const SHARED_STATE = /^(packed-refs|(refs|reftable)(\/.*)?)$/;

interface Watch {
  listeners: Set<() => void>;
  started: Promise<FSWatcher>;
}

/** Tells subscribers when HEAD, the index or a ref moves, with one watcher to a work tree. */
export class Watchers {
  readonly #watches = new Map<string, Watch>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  async add(layout: Layout, listener: () => void): Promise<StopWatching> {
    const watch = this.#watches.get(layout.gitDir) ?? this.#start(layout);
    watch.listeners.add(listener);
    const watcher = await watch.started;
    return async () => {
      if (!watch.listeners.delete(listener) || watch.listeners.size > 0) return;
      this.#watches.delete(layout.gitDir);
      await watcher.close();
    };
  }

  #start(layout: Layout): Watch {
    const listeners = new Set<() => void>();
    let settling: NodeJS.Timeout | undefined;
    const notify = (): void => {
      settling = undefined;
      for (const listener of listeners) listener();
    };
    const open = async (): Promise<FSWatcher> => {
      // Loaded on first use, since most clients never subscribe.
      const { watch } = await import('chokidar');
      const folders = [...new Set([layout.gitDir, layout.commonDir])];
      const ignored = (path: string): boolean => !matters(layout, path);
      const watcher = watch(folders, { ignoreInitial: true, followSymlinks: false, ignored });
      watcher.on('error', this.#onError).on('all', () => {
        if (!settling) settling = setTimeout(notify, SETTLE_MS).unref();
      });
      await new Promise<void>((resolve) => watcher.once('ready', resolve));
      return watcher;
    };
    const watch = { listeners, started: open() };
    this.#watches.set(layout.gitDir, watch);
    return watch;
  }
}

function matters({ gitDir, commonDir }: Layout, path: string): boolean {
  const from = (folder: string): string => withSlashes(relative(folder, path));
  if (path.endsWith('.lock')) return false;
  const leadsToGitDir = from(gitDir) === '' || isInside(path, gitDir);
  return (
    leadsToGitDir ||
    from(commonDir) === '' ||
    OWN_STATE.test(from(gitDir)) ||
    SHARED_STATE.test(from(commonDir))
  );
}

export type Watching = Dependencies & { watchers: Watchers };
