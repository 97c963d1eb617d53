import { RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { SERVERS } from './servers.ts';

describe.each(SERVERS)('$name', (server) => {
  describe.each(['legacy', 'modern'])('%s', (era) => {
    test('answers bad lines and goes on', async () => {
      const raw = new RawClient(server.bundle, await server.tour());
      raw.write('not json\n');
      await raw.open(era);
      raw.write('\r\n{"id":"bad","method":7}\n[]\n');
      raw.write(Buffer.from([0x22, 0xe9, 0x22, 0x0a]));
      expect((await raw.request('tools/list')).result.tools).not.toHaveLength(0);
      expect(raw.messages.filter(({ error }) => error).map(({ id, error }) => [id, error.code])).toEqual([
        [null, -32700],
        ['bad', -32600],
        [null, -32600],
        [null, -32700],
      ]);
      expect((await raw.request('no/such')).error.code).toBe(-32601);
    });

    test('answers what it accepted before the end of stdin, with only protocol on stdout', async () => {
      const tour = await server.tour();
      const raw = new RawClient(server.bundle, { ...tour, cwd: '/', env: { ...tour.env, TZ: 'CEST' } });
      await raw.open(era);
      const ids = tour.calls
        .slice(0, 5)
        .map(([name, args]) => raw.send('tools/call', { name, arguments: args }));
      expect(await raw.process.stop()).toBe(0);
      expect(raw.messages.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
      expect(raw.messages.filter(({ result }) => result).map(({ id }) => id)).toEqual(
        expect.arrayContaining(ids),
      );
    });

    test("gives an unknown resource its era's code", async () => {
      const raw = new RawClient(server.bundle, await server.tour());
      const { capabilities } = (await raw.open(era)).result;
      const { error } = await raw.request('resources/read', { uri: 'nowhere://nothing' });
      const notFound = era === 'legacy' ? -32002 : -32602;
      expect(error.code).toBe(capabilities.resources ? notFound : -32601);
    });
  });

  test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('speaks %s', async (revision) => {
    const tour = await server.tour();
    const raw = new RawClient(server.bundle, tour);
    expect((await raw.open('legacy', { revision })).result.protocolVersion).toBe(revision);
    const [name, args] = tour.calls[0];
    expect((await raw.request('tools/call', { name, arguments: args })).result.isError).toBeFalsy();
  });
});
