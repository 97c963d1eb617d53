import { statSync } from 'node:fs';

/** Changes whenever the file does, and is cheap enough to ask before every call. Undefined if there is no file. */
export function signatureOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(':');
  } catch {
    return 'unreachable';
  }
}

/** A rename changes a file's ctime, which is the last field of its signature, and nothing else. */
export const sameFileIgnoringCtime = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && a.split(':', 3).join() === b?.split(':', 3).join();

export const modifiedAt = (signature: string | undefined): number => Number(signature?.split(':')[2] ?? 0);
