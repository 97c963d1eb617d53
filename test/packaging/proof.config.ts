// The proofs that need a registry and two Nodes. .ci/packaging prepares for them and runs them.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/packaging/*.proof.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
    reporters: 'verbose',
  },
});
