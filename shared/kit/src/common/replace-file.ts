import { type FileHandle, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

/** A complete new version of a file, on disk beside it until it is committed. */
export interface Draft {
  path: string;
  commit(): Promise<void>;
  /** Harmless after a commit. */
  discard(): Promise<void>;
}

/**
 * Writes and flushes a new version of the real path `target`, with the old one's owner and mode, or else private.
 * Atomic-write libraries have no step between writing and renaming, in which to check that nobody else has saved.
 */
export async function draftFile(
  target: string,
  write: (file: FileHandle) => Promise<unknown>,
): Promise<Draft> {
  const path = `${target}.plumbline-${Math.random().toString(16).slice(2, 10)}.tmp`;
  const discard = () => rm(path, { force: true });
  const create = () => open(path, 'wx', 0o600);
  const [file, old] = await Promise.all([
    create().catch(() => mkdir(dirname(target), { recursive: true, mode: 0o700 }).then(create)),
    stat(target).catch(() => undefined),
  ]);
  try {
    // Only root may give a file away, and only root needs to.
    if (old) await file.chown(old.uid, old.gid).catch(() => {});
    if (old) await file.chmod(old.mode & 0o777);
    await write(file);
    await file.sync();
  } catch (error) {
    await discard();
    throw error;
  } finally {
    await file.close();
  }
  return { path, discard, commit: () => rename(path, target).then(() => flush(dirname(target))) };
}

/** Afterwards the file is wholly old or wholly new, and on disk. */
export async function replaceFile(target: string, content: string | Buffer): Promise<void> {
  const draft = await draftFile(target, (file) => file.writeFile(content));
  await draft.commit().catch((error) => draft.discard().then(() => Promise.reject(error)));
}

/** Makes a file's content, or a directory's entries, survive a power cut. Not every system can. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, 'r').catch(() => undefined);
  await file?.sync().catch(() => {});
  await file?.close();
}
