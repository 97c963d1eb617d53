import { existsSync, lstatSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestRunner } from 'vitest';
import { orUndefined } from '../common/json.ts';
import { temporaryDirectory } from './files.ts';

const isPosix = (): boolean => process.platform !== 'win32';
const ignoresCase = (): boolean => existsSync(join(temporaryDirectory({ a: '' }), 'A'));

/** Windows lets only some users make links, and Wine pretends to. */
function makesLinks(): boolean {
  const link = join(temporaryDirectory(), 'link');
  orUndefined(() => symlinkSync('target', link));
  return lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

function keepsAnyBytes(): boolean {
  const directory = temporaryDirectory();
  orUndefined(() => writeFileSync(Buffer.concat([Buffer.from(join(directory, '/')), Buffer.of(0xe9)]), ''));
  return readdirSync(directory, 'latin1').includes('\xe9');
}

const FEATURES = {
  Linux: () => process.platform === 'linux',
  Windows: () => !isPosix(),
  'POSIX modes': isPosix,
  'POSIX signals': isPosix,
  'POSIX programs': isPosix,
  'names that Windows forbids': isPosix,
  'names that are not UTF-8': keepsAnyBytes,
  'symbolic links': makesLinks,
  'a volume that ignores case': ignoresCase,
  'a volume that tells case apart': () => !ignoresCase(),
};

/**
 * Skips the running test, with the reason, where the machine lacks something.
 * @example
 * needs('symbolic links');
 */
export function needs(...features: (keyof typeof FEATURES)[]): void {
  const missing = features.find((feature) => !FEATURES[feature]());
  if (missing) TestRunner.getCurrentTest()?.context.skip(`needs ${missing}`);
}
