import { describe, expect, test } from 'vitest';
import { start } from '../../setup.ts';

describe('an empty result explains itself', () => {
  test('grep_files', async () => {
    const { said } = await start({
      '.gitignore': 'kept.log',
      'kept.log': 'word',
      bin: '\0word',
      'A.TXT': 'Привет Other',
    });
    for (const [args, hint] of [
      [{ pattern: 'word' }, /1 binary file \(bin\).*\(kept\.log\).*respectGitignore: false/s],
      [{ pattern: 'other' }, /ignoreCase: true.*Other/],
      [{ pattern: 'Other', glob: '*.txt' }, /No file matches the glob.*A\.TXT/s],
      [{ pattern: 'O.*r' }, /regex: true/],
      [{ pattern: 'a\\nb', regex: true }, /single lines/],
      [{ pattern: '[[:alpha:]]+', regex: true }, /POSIX/],
      [{ pattern: '\\bПривет\\b', regex: true }, /only ASCII/],
    ]) {
      expect(await said('grep_files', { path: '.', ...args })).toMatch(hint);
    }
  });
});
