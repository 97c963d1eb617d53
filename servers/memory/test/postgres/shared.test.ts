import { describe } from 'vitest';
import { backend } from '../helpers.ts';
import { describePostgres } from './suite.ts';

describePostgres('the tests of every store, on PostgreSQL', (cluster) => {
  backend.createDatabase = () => cluster.createDatabase();
  describe('writing', () => import('../writing.test.ts'));
  describe('finding', () => import('../finding.test.ts'));
  describe('recall', () => import('../recall.test.ts'));
  describe('correcting', () => import('../correcting.test.ts'));
  describe('paging', () => import('../paging.test.ts'));
  describe('protocol', () => import('../protocol.test.ts'));
  describe('embeddings', () => import('../embeddings.test.ts'));
  describe('model', () => import('../model.test.ts'));
});
