import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { repository } from '../repository.ts';

export function siblings() {
  const parent = temporaryDirectory({ 'my app/': '', 'my app2/': '' });
  const inside = repository({ 'src/a.txt': 'a\n', 'top.txt': 'top\n' }, join(parent, 'my app'));
  const outside = repository({ 'a.txt': 'secret\n' }, join(parent, 'my app2'));
  return { parent, inside, outside };
}
