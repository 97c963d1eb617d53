// What run.ts chooses from: the usual tests, and the proofs of this folder.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: [...base.test.include, 'test/platforms/*.proof.ts'] },
});
