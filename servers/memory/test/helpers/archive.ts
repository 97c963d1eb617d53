import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';
import { place, run } from '../helpers.ts';
export const newSqlite = () => ({ env: { HOME: temporaryDirectory() } });
export const importing = (content, store, ...flags) => run(['import', place(content).file, ...flags], store);

export function exported(store, ...flags) {
  const { file, text } = place();
  expect(run(['export', file, ...flags], store)).toMatchObject({ status: 0, stderr: '' });
  return text();
}
