// The proofs in released hosts. run.ts prepares for them and runs them.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/hosts/*.proof.ts'],
    testTimeout: 300_000,
    maxWorkers: 1,
    reporters: 'verbose',
  },
});
