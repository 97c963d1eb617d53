import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

/** All but the heap is read from /proc. */
export const HAS_GAUGES = process.platform === 'linux';

export const WITH_HEAP_GAUGE = `--require ${JSON.stringify(fileURLToPath(new URL('gauge.cjs', import.meta.url)))}`;

export const CAPPED = { NODE_OPTIONS: '--max-old-space-size=192' };

export const MB = 2 ** 20;

export async function heapOf(server) {
  const from = server.stderr.length;
  const reading = () => /"heap":(\d+)\}/.exec(server.stderr.slice(from))?.[1];
  server.child.kill('SIGUSR2');
  await expect.poll(reading).toBeDefined();
  return Number(reading());
}

export const descriptorsOf = ({ child }) => readdirSync(`/proc/${child.pid}/fd`);

export function watchersOf(server) {
  const info = (descriptor) => {
    try {
      return readFileSync(`/proc/${server.child.pid}/fdinfo/${descriptor}`, 'utf8');
    } catch {
      return ''; // It was closed meanwhile.
    }
  };
  return descriptorsOf(server).flatMap((descriptor) => info(descriptor).match(/^inotify wd/gm) ?? []).length;
}

export const peakMemoryOf = ({ child }) =>
  1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]);
