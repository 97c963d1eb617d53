import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { connect, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { ROOT } from '../src/servers.ts';

const FILES = [
  'shared/cli/bin.cjs',
  'shared/cli/sqlite-addon.cjs',
  'servers/memory/dist',
  'servers/memory/package.json',
];

// Only a Node with no SQLite of its own must have the addon.
test.skipIf(process.versions.sqlite || process.platform === 'win32').each([
  [`ln -s '${join(ROOT, 'node_modules')}' node_modules`, /"entities"/],
  ['echo no compiler >&2; exit 1', /not installed .*no compiler/],
])('memory lists its tools while npm is at work, and a call waits for: %s', async (ending, expected) => {
  const root = temporaryDirectory();
  for (const path of FILES) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  writeFiles(root, {
    'bin/npm': `#!/bin/sh\nfor n in $(seq 600); do [ -e '${root}/go' ] || sleep 0.1; done\n${ending}\n`,
  });
  chmodSync(join(root, 'bin/npm'), 0o755);
  const env = { PATH: join(root, 'bin') + delimiter + process.env.PATH };
  const server = await connect(join(root, 'shared/cli/bin.cjs'), { args: ['memory'], env });
  expect((await server.client.listTools()).tools).not.toHaveLength(0);
  const reply = server.call('read_graph');
  writeFileSync(join(root, 'go'), '');
  expect((await reply).text).toMatch(expected);
});
