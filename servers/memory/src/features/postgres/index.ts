import { defineFeature, UsageError } from '@plumbline-mcp/kit';
import type { Setup } from '../../setup.ts';

export const postgres = defineFeature({
  options: {
    database: {
      value: 'FILE|URL',
      description:
        "An SQLite file, or a postgres:// URL (default: MEMORY_DATABASE_URL, else beside MEMORY_FILE_PATH's file, else in the user's data directory).",
    },
  },
  examples: ['--http --database postgres://memory@localhost/memory'],
  open({ values, env }, _setup: Setup) {
    const url = (values.database || env.MEMORY_DATABASE_URL)?.trim();
    const isUrl = url && /^postgres(ql)?:\/\//i.test(url);
    // No message here quotes the value, which may hold a password.
    if (url && !isUrl && !values.database)
      throw new UsageError('MEMORY_DATABASE_URL must start with postgres://.');
    if (!isUrl) return {};
    if (env.MEMORY_FILE_PATH?.trim())
      throw new UsageError(
        'MEMORY_FILE_PATH works only with SQLite. Unset it, and load the file with: import FILE.',
      );
    return { openGraphs: async () => (await import('./open.ts')).openPostgres(url, env) };
  },
});
