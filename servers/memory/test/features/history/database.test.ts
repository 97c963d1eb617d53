import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../../src/domain/sqlite/schema.ts';
import { BUNDLE, SAMPLE, start, withShorthands } from '../../helpers.ts';

function copyOfFixture(version) {
  const path = join(temporaryDirectory(), 'memory.db');
  cpSync(new URL(`../../fixtures/v${version}.db`, import.meta.url), path);
  return path;
}

describe('schema versions', () => {
  test.each(MIGRATIONS.map((_, step) => step + 1))(
    'a database of version %i is served, indexes and history too',
    async (version) => {
      const memory = await start({ args: ['--database', copyOfFixture(version)] });
      expect(await memory.names('search_nodes', { query: 'peanut allergy' })).toEqual(['Maya_Okafor']);
      expect(await memory.names('search_nodes', { query: 'AFÉ ON' })).toEqual(['José Núñez']);
      await memory.ask('restore', { changeId: 3 });
      expect(await memory.ask('read_graph')).toEqual(SAMPLE);
    },
  );
});

describe('without the addon', () => {
  const hasBuiltIn = process.getBuiltinModule('node:sqlite') !== undefined;
  function bundleAlone() {
    const directory = temporaryDirectory();
    cpSync(new URL('.', BUNDLE), directory, { recursive: true });
    return pathToFileURL(join(directory, 'main.cjs'));
  }

  test('node:sqlite stands in, on the same database', async ({ skip }) => {
    skip(!hasBuiltIn, 'needs a Node that has SQLite');
    const memory = withShorthands(await connect(bundleAlone(), { args: ['--database', copyOfFixture(1)] }));
    await memory.ask('purge', { entityNames: ['José Núñez'] });
    expect(await memory.names()).toEqual(['Maya_Okafor']);
    expect(memory.process.stderr).not.toContain('Warning');
  });
});
