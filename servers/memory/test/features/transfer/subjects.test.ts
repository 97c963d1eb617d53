import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { entity, run, start } from '../../helpers.ts';

test('--graph-per-project gives each root its own graph, which export finds by its folder', async () => {
  const [one, other] = [temporaryDirectory(), temporaryDirectory()];
  const args = ['--database', join(temporaryDirectory(), 'memory.db')];
  const inProject = (root) => start({ args: [...args, '--graph-per-project'], roots: root && [root] });
  await (await inProject(one)).create(entity('Ann'));
  const names = async (root) => (await inProject(root)).names();
  expect([await names(`${one}/`), await names(other), await names(undefined)]).toEqual([['Ann'], [], []]);
  expect(run(['export', join(other, 'out.jsonl'), '--project', one, ...args]).stdout).toContain('1 entity');
});
