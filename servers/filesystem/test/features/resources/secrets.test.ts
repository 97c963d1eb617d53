import { rmSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { needs } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { KEY, KEYS, startAtHome } from '../../helpers/secrets.ts';
import { snapshotOf, start } from '../../setup.ts';

describe('secrets', () => {
  test('private keys and credential stores are closed, by any road', async () => {
    needs('symbolic links');
    const server = await startAtHome({ ...KEYS, '.ssh/id_ed25519.pub': 'public', 'ca.pem': 'certificate' });
    const { ok, refused, at } = server;
    const before = snapshotOf(server.root);
    for (const path of Object.keys(KEYS)) {
      symlinkSync(at(path), at('link'));
      for (const [tool, args] of [
        ['read_text_file', { path }],
        ['read_text_file', { path: 'link' }],
        ['read_media_file', { path }],
        ['write_file', { path, content: 'x' }],
        ['move_file', { source: path, destination: 'plain' }],
      ])
        expect(await refused(tool, args)).toContain('private key or credential store');
      await expect(server.client.readResource({ uri: pathToFileURL(at(path)).href })).rejects.toThrow(
        'private key',
      );
      rmSync(at('link'));
    }
    for (const source of ['.aws', '.config', '.config/gh'])
      expect(await refused('move_file', { source, destination: 'plain' })).toContain('private key');
    expect(snapshotOf(server.root)).toEqual(before);
    expect(await ok('read_text_file', { path: '.ssh/id_ed25519.pub' })).toBe('public');
    expect(await ok('read_text_file', { path: 'ca.pem' })).toBe('certificate');
    await ok('move_file', { source: 'shop', destination: 'store' });
    await refused('read_text_file', { path: 'store/certs/server.pem' });
  });

  test('a .env is left out of the resource list, and can be read and edited by name', async () => {
    const { client, ok, read, logs } = await start({ '.env': 'A=1', '.env.example': 'A=', id_rsa: KEY });
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(['.env.example']);
    await expect.poll(() => JSON.stringify(logs)).toMatch(/\.env.*id_rsa/);
    await ok('edit_file', { path: '.env', edits: [{ oldText: '1', newText: '2' }] });
    expect([read('.env'), await ok('read_text_file', { path: '.env' })]).toEqual(['A=2', 'A=2']);
  });
});
