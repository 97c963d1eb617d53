import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Tests use the kit's source. The other conditions are Vite's defaults.
  ssr: { resolve: { conditions: ['plumbline-source', 'node', 'development|production'] } },
  test: {
    include: ['{shared,servers}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    // Tests start real processes. These limits catch a hang; speed is judged in test/bench.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
  },
});
