import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../../servers/git/test/repository.ts';
import { ROOT } from '../contract/servers.ts';

test('a clone with core.autocrlf, as Git for Windows sets it, has the line ends that were committed', () => {
  const files = {
    '.gitattributes': readFileSync(join(ROOT, '.gitattributes')),
    'a.ts': 'a\n',
    '.ci/run': 'b\n',
  };
  const clone = repository(files).clone('--config', 'core.autocrlf=true');
  expect(['a.ts', '.ci/run'].map(clone.read)).toEqual(['a\n', 'b\n']);
});
