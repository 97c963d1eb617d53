import fc from 'fast-check';
import { onTestFailed, test as vitestTest } from 'vitest';

/** `npm run stress` passes `--mode full`. `npm run test:stress` runs the same files at their quick size. */
export const IS_FULL = import.meta.env.MODE === 'full';

export const SEED = Number(process.env.SEED || 1);

export const sized = (quick, full) => (IS_FULL ? full : quick);

export const range = (length) => Array.from({ length }, (_, index) => index);

/** A test that names its seed when it fails. Its time limit only catches a hang. */
export function test(name, body) {
  vitestTest(name, { timeout: sized(300_000, 1_800_000) }, (context) => {
    onTestFailed(() => {
      process.stderr.write(
        `Repeat with: SEED=${SEED} ${sized('npx vitest run test/stress', 'npm run stress')}\n`,
      );
    });
    return body(context);
  });
}

/** `round` gives each part of a run values of its own. */
export const sample = (arbitrary, numRuns, round = 0) =>
  fc.sample(arbitrary, { seed: SEED * 1000 + round, numRuns });

export const check = (arbitrary, numRuns, holds) =>
  fc.assert(fc.asyncProperty(arbitrary, holds), { seed: SEED, numRuns });

/** Prints what a full run measured. */
export function report(line) {
  if (IS_FULL) process.stdout.write(`stress: ${line}\n`);
}

export const bundleOf = (server) => new URL(`../../servers/${server}/dist/main.cjs`, import.meta.url);
