import { readFileSync, rmSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { toAbsolute } from '@plumbline-mcp/kit';

export const USAGE_STATUS = 2;
/** How each of the three files begins. */
const OWN_FILE =
  /^\{\s*"version": \d+,.{0,40}"findingCount"|<title>MCP client report<|name="MCP client check"/s;

export function reportPaths(path: string) {
  const stem = path.replace(/\.(json|html|xml)$/i, '');
  return {
    json: /\.(html|xml)$/i.test(path) ? `${stem}.json` : path,
    page: /\.html$/i.test(path) ? path : `${stem}.html`,
    junit: `${stem}.xml`,
  };
}

/** Leaves any file that this server did not write. */
export function removeOwnFile(path: string): void {
  try {
    if (statSync(path).isFile() && OWN_FILE.test(readFileSync(path, 'utf8').slice(0, 300))) rmSync(path);
  } catch {
    // It is not there, or not ours to remove.
  }
}

/** After a mistake in the command line, the last run's files would pass for this one's. The flags may be unparsed. */
export function removeReportsAfterMisuse(status: number): void {
  if (status !== USAGE_STATUS) return;
  const { report } = parseArgs({ options: { report: { type: 'string' } }, strict: false }).values;
  if (typeof report === 'string')
    Object.values(reportPaths(toAbsolute(report, process.cwd()))).forEach(removeOwnFile);
}
