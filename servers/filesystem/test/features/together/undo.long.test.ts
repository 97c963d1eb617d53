import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { FOLDER, start, startIn } from '../../setup.ts';

function withState() {
  const state = temporaryDirectory();
  return { env: { XDG_STATE_HOME: state }, journal: join(state, FOLDER, 'undo') };
}

test("another grant's changes are out of sight and reach, and so is the journal", async () => {
  const { env, journal } = withState();
  const one = await start({ secret: 'old' }, { env });
  const { changeId } = (await one.call('delete_path', { path: 'secret' })).structuredContent;
  const other = await startIn(env.XDG_STATE_HOME, { env });
  expect(await other.ok('undo_change', {})).toBe('No changes to undo');
  expect(await other.refused('undo_change', { id: changeId })).toContain('no change');
  expect(await other.refused('list_directory', { path: journal })).toContain('undo journal');
  expect(await other.refused('move_file', { source: FOLDER, destination: 'x' })).toContain('undo journal');
  expect(await other.ok('grep_files', { path: '.', pattern: 'old' })).toBe('No matches found');
});
