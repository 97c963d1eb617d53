import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Longer than any install and build, so that a reused process id cannot hold the lock for ever. */
const ABANDONED_AFTER_MS = 15 * 60_000;

/**
 * Runs `work` while no other process does under the same lock file.
 * @param {string} lockFile
 * @param {() => void} work
 */
export function takeTurns(lockFile, work) {
  mkdirSync(dirname(lockFile), { recursive: true });
  while (!tryToLock(lockFile)) {
    if (isAbandoned(lockFile)) rmSync(lockFile, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  }
  try {
    work();
  } finally {
    rmSync(lockFile, { force: true });
  }
}

/** @param {string} lockFile */
function tryToLock(lockFile) {
  try {
    writeFileSync(lockFile, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** @param {string} lockFile */
function isAbandoned(lockFile) {
  try {
    const age = Date.now() - statSync(lockFile).mtimeMs;
    const holder = Number(readFileSync(lockFile, 'utf8'));
    // The file is empty for an instant after it is made.
    if (!holder) return age > 5000;
    process.kill(holder, 0);
    return age > ABANDONED_AFTER_MS;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;
