import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, test } from 'vitest';
import { SERVERS } from '../contract/servers.ts';
import { expectToWork, machine } from './machine.ts';
import { pack } from './pack.ts';

describe.each([machine(24), machine(20)])('Node $major', ({ major, node, run }) => {
  test.each(SERVERS)('the tarball of $name installs and does its job', async (server) => {
    const project = temporaryDirectory({ 'package.json': '{}' });
    const { tarball } = pack(server.directory, project);
    await run(project, ['npm', 'install', `--ignore-scripts=${major === 24}`, tarball]);
    const bin = join(project, 'node_modules/.bin', Object.keys(server.manifest.bin)[0]);
    await expectToWork(server, { command: node, args: [bin] });
  });
});
