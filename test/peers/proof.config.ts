// The tests beside the official Python servers, which need Python 3.11 or later and PyPI. `npm run peers` runs them.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['test/peers/*.proof.ts'], globalSetup: 'test/peers/python.ts' },
});
