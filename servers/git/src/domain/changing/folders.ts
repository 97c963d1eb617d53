import { existsSync, readdirSync, statSync } from 'node:fs';
import { type SafePath, UserError } from '@plumbline-mcp/kit';

export function requireEmptyFolder(folder: SafePath): void {
  if (!existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0)) return;
  throw new UserError(`Nothing was changed: ${folder} exists and is not an empty folder. Name a new one.`);
}
