// Spoils a correct client at one step, and expects the check to name that step. `--mode full` runs every mutant.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { STEPS } from '../../../../src/features/report/check/steps.ts';
import { beginIn, only, WALKER } from '../run-check.ts';
import { MUTATIONS } from './mutations.js';

const SLICE = 8;
const isFull = import.meta.env.MODE === 'full';

const NEVER = ['task', 'client-task'];
const LEGACY_ONLY = ['logging', 'ping', 'task-2025', 'stream-resumption', 'expired-session'];
const HTTP_ONLY = [
  ...['header-params', 'stream-resumption', 'authorization', 'token-refresh', 'more-scope'],
  ...['http-500', 'http-429', 'expired-session'],
];

const MODES = ['legacy', 'modern'].flatMap((era) =>
  ['{url}', '{command}'].map((target) => {
    const absent = [
      ...NEVER,
      ...(era === 'legacy' ? ['header-params'] : LEGACY_ONLY),
      ...(target === '{url}' ? ['crash'] : HTTP_ONLY),
    ];
    return {
      era,
      target,
      steps: [...STEPS.flatMap(({ name }) => (absent.includes(name) ? [] : name)), 'exit'],
    };
  }),
);

/** At the end there is nothing to answer, and to quit is right. */
const AT_EXIT = ['throws-after', 'hangs-after', 'killed'];

const MUTANTS = Object.keys(MUTATIONS).flatMap((mutation) =>
  MODES.map(({ steps, ...mode }) => ({
    ...mode,
    mutation,
    steps: steps.filter((step) => step !== 'exit' || AT_EXIT.includes(mutation)),
  })),
);

/** The check starts a client again, so one run can hold several mutants. These need the steps before them whole. */
const ALONE = ['authorization', 'token-refresh', 'more-scope', 'exit'];
const PER_RUN = 4;

function inRuns({ steps, ...rest }) {
  const shared = steps.filter((step) => !ALONE.includes(step));
  const runs = steps.filter((step) => ALONE.includes(step)).map((step) => [step]);
  while (shared.length > 0) runs.push(shared.splice(0, PER_RUN));
  return runs.map((some) => ({ ...rest, steps: some }));
}

const SINGLE = MUTANTS.flatMap(({ steps, ...rest }) => steps.map((step) => ({ ...rest, steps: [step] })));

async function check(args, { onTestFinished }) {
  const cwd = mkdtempSync(join(tmpdir(), 'plumbline-mutant-'));
  const { server, end } = beginIn(cwd, args);
  onTestFinished(() => server.stop('SIGTERM').then(() => rmSync(cwd, { recursive: true })));
  return end();
}

describe.concurrent('the check', () => {
  // This also proves that the mutants leave out no step that the client takes.
  test.for(isFull ? MODES : MODES.slice(1, 3))(
    'passes the correct client ($era, $target)',
    async ({ era, target, steps }, context) => {
      const { status, report } = await check(['--', ...WALKER, era, 'none', target], context);
      const taken = report.scorecard.filter(({ group, outcome }) => group !== 'rule' && outcome === 'passed');
      expect([status, taken.map(({ name }) => name).sort()]).toEqual([0, ['connection', ...steps].sort()]);
    },
  );

  const runs = isFull
    ? MUTANTS.flatMap(inRuns)
    : fc.sample(fc.constantFrom(...SINGLE), { seed: 36, numRuns: SLICE });
  test.for(runs)(
    `fails, of ${SINGLE.length} mutants, $mutation at $steps ($era, $target)`,
    async ({ era, target, steps, mutation }, context) => {
      const flags = [
        ...only(...steps, /refresh|scope/.test(steps[0]) && 'authorization'),
        ...(mutation.startsWith('hangs') ? ['--timeout', '8'] : []),
      ];
      const { status, row } = await check(
        [...flags, '--', ...WALKER, era, [mutation, ...steps].join('@'), target],
        context,
      );
      const failure = (name) => ({ name, outcome: 'failed', spec: expect.stringMatching(/^https:/) });
      expect([status, steps.map(row)]).toMatchObject([1, steps.map(failure)]);
    },
  );
});
