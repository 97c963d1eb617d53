import { spawnSync } from 'node:child_process';
import { bundleCommand } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { SERVERS, start } from './servers.ts';

function run(server, ...flags) {
  const { command, args, ...options } = bundleCommand(server.bundle, { args: flags });
  return spawnSync(command, args, { ...options, encoding: 'utf8' });
}

describe.each(SERVERS)('$name', (server) => {
  test('--version and --help', () => {
    expect(run(server, '--version')).toMatchObject({ status: 0, stdout: `${server.manifest.version}\n` });
    const help = run(server, '--help');
    expect(help.status).toBe(0);
    for (const flag of ['--http', '--read-only', 'Examples:', ...(server.official?.flags ?? [])]) {
      expect(help.stdout).toContain(flag);
    }
  });

  test('an unknown flag is one sentence on stderr and status 2', () => {
    expect(run(server, '--nope')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: 'Unknown flag --nope; --help lists the flags.\n',
    });
  });

  test('--read-only and --tools filter the list and the calls', async () => {
    const { tools } = await (await start(server)).client.listTools();
    const reading = tools.filter(({ annotations }) => annotations.readOnlyHint);
    const readOnly = await start(server, { args: ['--read-only'] });
    expect((await readOnly.client.listTools()).tools).toEqual(reading);
    for (const { name } of tools.filter((tool) => !reading.includes(tool))) {
      expect(await readOnly.call(name)).toMatchObject({
        isError: true,
        text: expect.stringContaining('--read-only'),
      });
    }
    const one = await start(server, { args: ['--tools', tools[0].name] });
    expect((await one.client.listTools()).tools).toEqual([tools[0]]);
  });
});
