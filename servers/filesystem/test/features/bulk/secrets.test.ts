import { describe, expect, test } from 'vitest';
import { KEY, KEYS, startAtHome } from '../../helpers/secrets.ts';
import { snapshotOf } from '../../setup.ts';

describe('secrets', () => {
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
