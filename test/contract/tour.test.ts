import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, cleanExit, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SERVERS, start } from './servers.ts';

/** Once it has listed the tools, either client rejects a result that does not fit its output schema. */
async function play(client, calls) {
  await client.listTools();
  for (const [name, args] of calls) {
    const { isError, content } = await client.callTool({ name, arguments: args });
    expect(isError, `${name}: ${content[0]?.text}`).toBeFalsy();
    expect(JSON.stringify(content), name).not.toContain('Ignored unknown arguments');
  }
}

async function transportV1(server, tour, transport) {
  if (transport === 'stdio') {
    return new StdioClientTransport({ ...bundleCommand(server.bundle, tour), stderr: 'ignore' });
  }
  const args = [...(tour.args ?? []), '--http', '--allow-unauthenticated', '--port', '0'];
  const process = new ServerProcess(bundleCommand(server.bundle, { ...tour, args }));
  onTestFinished(() => process.stop('SIGTERM'));
  return new StreamableHTTPClientTransport(new URL(await process.url()));
}

describe.each(SERVERS)('$name', (server) => {
  test('its tour calls every tool', async () => {
    const { client, calls } = await start(server);
    const covered = [...calls.map(([name]) => name), ...server.notToured];
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name).filter((name) => !covered.includes(name))).toEqual([]);
  });

  test.each(EVERY_MODE)('serves the v2 client and exits cleanly ($era, $transport)', async (mode) => {
    const session = await start(server, mode);
    expect(session.client.getProtocolEra()).toBe(mode.era);
    await play(session.client, session.calls);
    expect(await session.close()).toBe(cleanExit(mode));
    const logged = session.process.stderr.split('\n').filter(Boolean);
    expect(logged.map((line) => JSON.parse(line)).filter(({ level }) => level === 'error')).toEqual([]);
  });

  test.each(['stdio', 'http'])('serves the v1 client (%s)', async (transport) => {
    const tour = await server.tour();
    const client = new ClientV1({ name: 'v1', version: '1' });
    await client.connect(await transportV1(server, tour, transport));
    onTestFinished(() => client.close());
    await play(client, tour.calls);
  });

  test('no changing tool carries out a dry run that it does not have', async () => {
    const session = await start(server);
    const { tools } = await session.client.listTools();
    const lacking = tools.filter(
      ({ annotations, inputSchema, execution }) =>
        execution?.taskSupport !== 'required' &&
        !annotations.readOnlyHint &&
        !Object.keys(inputSchema.properties).some((name) => /^dry_?run$/i.test(name)),
    );
    const replies = [];
    for (const { name } of lacking) replies.push((await session.call(name, { dry_run: true })).text);
    expect(replies).toEqual(
      lacking.map(({ name }) =>
        expect.stringContaining(`Nothing was changed: ${name} has no argument dry_run`),
      ),
    );
  });

  test('reports a wrong argument to the model, and names an unknown one', async () => {
    const session = await start(server);
    const [name, args] = session.calls.find(([, given]) => Object.keys(given).length > 0);
    const [key] = Object.keys(args);
    const wrong = await session.call(name, { ...args, [key]: [[{}]] });
    expect(wrong.isError).toBe(true);
    expect(wrong.text).toContain(`Input validation error: ${key}`);

    const [firstName, firstArgs] = session.calls[0];
    const extra = await session.call(firstName, { ...firstArgs, hostExtra: 1 });
    expect(extra.isError).toBeFalsy();
    expect(extra.content.at(-1).text).toBe('Ignored unknown arguments: hostExtra.');
  });
});
