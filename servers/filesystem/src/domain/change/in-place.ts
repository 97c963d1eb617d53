// A file is changed in place and never replaced, so it keeps its ACL, extended attributes, hard links and the descriptors
// that other programs hold. The old bytes are saved in a plan first, from which `restore` mends a write that was cut off.
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SafePath } from '@plumbline-mcp/kit';
import { isSameVersion, lstatIfExists, withFile } from '../open-file.ts';
import { differenceOf } from './difference.ts';
import { changedMeanwhile, withHandle } from './disk.ts';

const { O_WRONLY, O_RDWR, O_APPEND, O_NOFOLLOW = 0 } = constants;
const APPEND_FLAGS = O_WRONLY | O_APPEND | O_NOFOLLOW;

/** How often a write looks for a pause in a file that another program is appending to. */
const MAX_TRIES = 20;
/** Truncating would cut off a line that came at the same instant, so it waits until others have been still this long. */
const QUIET_MS = 50;

/** The latest write of this process, and when another program last wrote to that file. */
const latest = { path: '', mtimeMs: 0, othersMs: 0 };

/** A file's content from byte `start` to its end, before and after a change. */
export interface Rewrite {
  path: SafePath;
  inode: number;
  start: number;
  before: Buffer;
  after: Buffer;
}

/**
 * What other programs have appended since `before` was read stays at the end, and any other change of theirs stops this.
 * `onBegin` is called before the first byte changes.
 */
export function overwrite(rewrite: Rewrite, onBegin = (): unknown => undefined): Promise<void> {
  const isAppend = rewrite.before.length === 0;
  return withHandle(open(rewrite.path, isAppend ? APPEND_FLAGS : O_RDWR | O_NOFOLLOW), async (file) => {
    const { mode } = fstatSync(file.fd);
    if (isAppend) {
      onBegin();
      writeFileSync(file.fd, rewrite.after);
    } else await writeOnceQuiet(file, rewrite, onBegin);
    // The system clears setuid and setgid on a write. Only the owner may set them again.
    if (mode & 0o6000) await file.chmod(mode).catch(() => {});
    await file.sync();
  });
}

async function writeOnceQuiet(
  { fd }: FileHandle,
  { path, inode, start, before, after }: Rewrite,
  onBegin: () => unknown,
) {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const seen = fstatSync(fd);
    const current = readRange(fd, start, seen.size);
    if (seen.ino !== inode || !startsWith(current, before)) break;
    const appended = current.subarray(before.length);
    const target = appended.length > 0 ? Buffer.concat([after, appended]) : after;
    const { offset, length } = differenceOf(current, target);
    const isOurs = latest.path === path && latest.mtimeMs === seen.mtimeMs && appended.length === 0;
    const othersMs = isOurs ? latest.othersMs : seen.mtimeMs;
    const isBusy = appended.length > 0 || Math.abs(Date.now() - othersMs) < QUIET_MS;
    if (isBusy && after.length < before.length) await sleep(QUIET_MS);
    // Synchronous from here, so that only microseconds pass between the check and the write.
    if (lstatSync(path).ino !== inode) break;
    if (!isSameVersion(fstatSync(fd), seen)) continue;
    onBegin();
    // The size changes first: on a full disk no old byte has been touched yet, and later appends land after the text.
    if (target.length < current.length) ftruncateSync(fd, start + target.length);
    const overtaking =
      target.length > current.length && grow(fd, path, seen.size, target.subarray(current.length));
    const end = target.length === current.length ? offset + length : Math.min(target.length, current.length);
    const bytes = overtaking
      ? Buffer.concat([target.subarray(offset), overtaking])
      : target.subarray(offset, end);
    for (let at = 0; at < bytes.length; )
      at += writeSync(fd, bytes, at, bytes.length - at, start + offset + at);
    Object.assign(latest, { path, mtimeMs: fstatSync(fd).mtimeMs, othersMs });
    return;
  }
  throw changedMeanwhile(path);
}

/** Appends to a file of `size` bytes. Returns what another program appended first, if one did. */
function grow(fd: number, path: SafePath, size: number, bytes: Buffer): Buffer | undefined {
  const appender = openSync(path, APPEND_FLAGS);
  try {
    writeFileSync(appender, bytes);
  } finally {
    closeSync(appender);
  }
  const now = fstatSync(fd).size;
  if (now === size + bytes.length) return undefined;
  const added = readRange(fd, size, now);
  return added.subarray(0, Math.max(0, added.indexOf(bytes)));
}

/** Which of its two contents a file has, or `torn` for a mix of them. `changed` is another program's work. */
export async function inspect({ path, inode, start, before, after }: Rewrite) {
  const stats = await lstatIfExists(path);
  if (!stats?.isFile() || stats.ino !== inode || stats.size < start) return { state: 'changed' as const };
  const longest = Math.max(before.length, after.length);
  const content = await withFile(path, (file) => file.read(start, longest + 1));
  if (content.equals(before)) return { state: 'old' as const };
  if (content.equals(after)) return { state: 'new' as const, content };
  // A file shrinks at once and grows bit by bit. After a power cut, a part that was added can read as zeros.
  const { length } = content;
  const isMix =
    (length === after.length || (length >= before.length && length <= longest)) &&
    content.every((byte, at) => byte === after[at] || byte === (before[at] ?? 0));
  if (isMix) return { state: 'torn' as const, content };
  // Another program may have appended to either content.
  const has = (one: Buffer, other: Buffer) => startsWith(content, one) && !startsWith(other, one);
  if (has(after, before)) return { state: 'new' as const, content: after };
  return { state: has(before, after) ? ('old' as const) : ('changed' as const) };
}

/** Takes back a write, however far it got. False if another program has changed the file, which is then left alone. */
export async function restore(rewrite: Rewrite): Promise<boolean> {
  const { state, content } = await inspect(rewrite);
  if (content) await overwrite({ ...rewrite, before: content, after: rewrite.before });
  return state !== 'changed';
}

function readRange(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  let filled = 0;
  for (let count = 1; count > 0 && filled < bytes.length; filled += count)
    count = readSync(fd, bytes, filled, bytes.length - filled, start + filled);
  return bytes.subarray(0, filled);
}

const startsWith = (bytes: Buffer, start: Buffer): boolean => bytes.subarray(0, start.length).equals(start);
