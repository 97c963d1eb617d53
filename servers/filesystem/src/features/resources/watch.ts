import { once } from 'node:events';
import { basename, dirname, resolve } from 'node:path';
import {
  errorCode,
  isInside,
  type SafePath,
  type Sandbox,
  type StopWatching,
  UserError,
} from '@plumbline-mcp/kit';
import { lstatIfExists } from '../../domain/open-file.ts';
import type { Volumes } from '../../domain/volumes.ts';
import { Folder } from '../../domain/walk/folder.ts';
import { walk } from '../../domain/walk/walk.ts';
import type { Walkers } from '../../domain/walk/walkers.ts';

/** Changes within this long of the first are reported together. */
const BURST_MS = 100;

const RECHECK_MS = 500;

const MAX_WATCHED_ENTRIES = 50_000;

/** Below a watched directory these change all the time, and are of no interest. */
const isNoise = (name: string): boolean =>
  name === '.git' || name === 'node_modules' || /^\.plumbline-[\w-]+\.(tmp|incoming|outgoing)$/.test(name);

/** Calls back when a file, or anything below a directory, changes. A file need not exist yet. */
export async function watchPath(
  { sandbox, volumes, walkers }: { sandbox: Sandbox; volumes: Volumes; walkers: Walkers },
  path: SafePath,
  changed: () => void,
): Promise<StopWatching> {
  async function start(): Promise<StopWatching> {
    const { signal } = new AbortController();
    if ((await lstatIfExists(path))?.isDirectory())
      await walkers.run('queries', 'requireWatchable', path, sandbox, { signal });
    return startWatcher(sandbox, path, changed);
  }

  // The system watches directories by inode, and says nothing when one above is renamed or made anew.
  async function directoryIdentity(): Promise<string> {
    await volumes.probe(path);
    const found = await Promise.all(
      [dirname(path), path].map((each) => lstatIfExists(each).catch(() => undefined)),
    );
    return found.map((stats) => (stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : '')).join();
  }

  let identity = await directoryIdentity();
  let stop: StopWatching | undefined = await start();
  let isStopped = false;
  async function recheck(): Promise<void> {
    const now = await directoryIdentity();
    if (now === identity || isStopped) return;
    identity = now;
    await stop?.();
    stop = undefined;
    try {
      // A link may have taken the directory's place.
      if (sandbox.resolve(path) === path) stop = await start();
    } finally {
      if (isStopped) await stop?.();
      else changed();
    }
  }
  const timer = setTimeout(async () => {
    await recheck().catch(() => {});
    if (!isStopped) timer.refresh();
  }, RECHECK_MS).unref();

  return () => {
    isStopped = true;
    clearTimeout(timer);
    return stop?.();
  };
}

async function startWatcher(sandbox: Sandbox, path: SafePath, changed: () => void): Promise<StopWatching> {
  const { watch } = await import('chokidar');
  // chokidar follows the name rather than the inode, so the watch survives an editor's save by rename.
  const watcher = watch(path, {
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
    // Its `atomic` mode would also ignore every file named like an editor's backup.
    atomic: false,
    ignored(seen) {
      const other = resolve(seen);
      return (
        other !== path &&
        isInside(path, other) &&
        (isNoise(basename(other)) || !sandbox.allows(other, 'read'))
      );
    },
  });

  let burst: NodeJS.Timeout | undefined;
  const report = (): void => {
    burst ??= setTimeout(() => {
      burst = undefined;
      changed();
    }, BURST_MS);
  };
  const stop = async (): Promise<void> => {
    await watcher.close();
    clearTimeout(burst);
  };
  // After an error something may have been missed, so the client had better look.
  // The first scan can fail many times over, and an error that nobody hears would end the process.
  watcher.on('all', report).on('error', report);
  try {
    await once(watcher, 'ready');
  } catch (error) {
    await stop();
    throw new UserError(
      `${path} cannot be watched (${errorCode(error)}). End some subscriptions, or pick a smaller directory.`,
    );
  }
  return stop;
}

export function requireWatchable(path: SafePath, { sandbox }: { sandbox: Sandbox }): void {
  let count = 0;
  for (const _ of walk(Folder.open(sandbox, path, { exclude: ({ name }) => isNoise(name) }))) {
    if (++count > MAX_WATCHED_ENTRIES) {
      throw new UserError(
        `${path} holds over ${MAX_WATCHED_ENTRIES} entries. Subscribe to a directory inside it.`,
      );
    }
  }
}
