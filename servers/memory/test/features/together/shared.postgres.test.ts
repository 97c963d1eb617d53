import { readdirSync } from 'node:fs';
import { describe } from 'vitest';
import { backend } from '../../helpers.ts';
import { describePostgres } from '../postgres/suite.ts';

const TESTS = new URL('../../', import.meta.url);
const FILES = readdirSync(TESTS, { recursive: true }).filter((file) =>
  /(^|[\\/])(writing|finding|recall|correcting|paging|protocol|embeddings|model)(\.\w+)?\.test\.ts$/.test(
    file,
  ),
);

describePostgres('the tests of every store, on PostgreSQL', (cluster) => {
  backend.createDatabase = () => cluster.createDatabase();
  for (const file of FILES) describe(file, () => import(new URL(file, TESTS).href));
});
