import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '@plumbline-mcp/kit/testing';
import { asOrdinaryUser, directoryIn, OTHER_VOLUME } from '../setup.ts';

export const manyFiles = (directory, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${directory}/${index}`, `file ${index}`]));

export async function until(condition) {
  while (!condition()) await sleep(0);
}

export function setUp(files, flags) {
  const [near, far] = [directoryIn(tmpdir()), directoryIn(OTHER_VOLUME)];
  writeFiles(far, files);
  return { near, far, ...asOrdinaryUser([far, near], flags) };
}
