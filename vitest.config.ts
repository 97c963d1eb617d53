// A test file's name chooses its suite: NAME.SUITE.test.ts, or any NAME.test.ts in test/SUITE/. All others are `quick`.
import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';
import { ForbidSkips } from './test/forbid-skips.ts';

const SUITES = { long: {}, contract: {}, postgres: {}, browser: {}, stress: {}, oracle: {}, packaging: {} };

/** These need what their own command prepares, so they run only where `--project` names them. */
const PREPARED = {
  hosts: { testTimeout: 300_000, fileParallelism: false },
  install: { testTimeout: 600_000, hookTimeout: 600_000 },
  peers: { globalSetup: 'test/peers/python.ts' },
  shells: {},
};

const ALL = Object.keys({ ...SUITES, ...PREPARED });
const named = (suite) => `{shared/*/test,servers/*/test,test}/**/*.${suite}.test.ts`;
const inFolder = (suite) => `test/${suite}/*.test.ts`;

const project = (name, options) => ({
  // Tests use the kit's source. The other conditions are Vite's defaults.
  ssr: { resolve: { conditions: ['plumbline-source', 'node', 'development|production'] } },
  test: {
    name,
    include: [named(name), inFolder(name)],
    exclude: [...defaultExclude, ...ALL.filter((other) => other !== name).map(named)],
    // Each file would load the SDK anew. No test mocks a module.
    isolate: false,
    // Tests start real processes. These limits catch a hang; speed is judged in test/bench.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
    ...options,
  },
});

export default defineConfig({
  test: {
    // Tests spend much of their time waiting for a server.
    maxWorkers: availableParallelism() + 1,
    reporters: ['default', ...(process.env.FORBID_SKIPS ? [new ForbidSkips()] : [])],
    projects: [
      project('quick', {
        include: ['{shared/*/test,servers/*/test,test}/**/*.test.ts'],
        exclude: [...defaultExclude, ...ALL.map(named), ...ALL.map(inFolder)],
      }),
      ...Object.entries({ ...SUITES, ...PREPARED })
        .filter(([name]) => name in SUITES || process.argv.join(' ').includes(`--project ${name}`))
        .map(([name, options]) => project(name, options)),
    ],
  },
});
