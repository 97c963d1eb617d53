import { generateKeyPairSync } from 'node:crypto';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { snapshotOf, startIn } from '../../setup.ts';

const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

/** A server whose grant is the user's whole home folder. */
function startAtHome(files, options = {}) {
  const home = temporaryDirectory(files);
  return startIn(home, { ...options, env: { HOME: home, XDG_STATE_HOME: temporaryDirectory() } });
}

describe('secrets', () => {
  const KEYS = {
    '.ssh/id_ed25519': KEY,
    '.ssh/work': KEY,
    '.aws/credentials': 'aws_secret_access_key = x',
    '.netrc': 'password key',
    '.config/gh/hosts.yml': 'oauth_token: key',
    'shop/certs/server.pem': KEY,
  };

  test('searches and replacements leave secrets out, and name them', async () => {
    const secrets = { ...KEYS, '.env': 'KEY=1', 'app/.env.local': 'key=2', deploy: KEY };
    const { said, root } = await startAtHome({ ...secrets, notes: 'the key' });
    const query = { path: '.', pattern: 'key', ignoreCase: true };
    const found = await said('grep_files', { compact: false, ...query, respectGitignore: false });
    const replaced = await said('replace_in_files', { ...query, replacement: 'lock' });
    expect(found.match(/^(?!Left out).*$/gm)).toEqual([expect.stringContaining('the key')]);
    for (const name of Object.keys(secrets)) {
      for (const text of [found, replaced]) expect(text).toContain(name);
      expect(snapshotOf(root)[name]).toContain(secrets[name]);
    }
    expect(await said('grep_files', { compact: false, ...query, path: '.env' })).toContain('KEY=1');
  });
});
