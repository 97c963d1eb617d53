import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, excerpt, prettyJson, UsageError } from '@plumbline-mcp/kit';
import type { Report } from './format.ts';
import { junitOf } from './junit.ts';
import { reportPage } from './page.ts';
import { removeOwnFile, reportPaths } from './report-paths.ts';

/** Returns the function that brings the files up to date. It runs once now, so that a bad path fails at the start. */
export function openReportFiles(path: string, current: () => Report): () => void {
  const paths = reportPaths(path);
  const update = (): void => {
    const report = current();
    replace(paths.json, `${prettyJson(report)}\n`);
    replace(paths.page, reportPage(report));
    if (report.scorecard) replace(paths.junit, junitOf(report));
  };
  try {
    mkdirSync(dirname(path), { recursive: true });
    removeOwnFile(paths.junit);
    update();
  } catch (error) {
    const reason = errorCode(error) ?? 'not a regular file';
    throw new UsageError(`--report cannot write to ${excerpt(path)} (${reason}); name another file.`);
  }
  return update;
}

/** A reader sees the old file or the new one, never a part. */
function replace(path: string, text: string): void {
  if (existsSync(path) && !statSync(path).isFile()) throw new Error(`${path} is not a regular file`);
  const target = existsSync(path) ? realpathSync(path) : path;
  if (existsSync(target) && readFileSync(target, 'utf8') === text) return;
  const temporary = `${target}.${process.pid}.tmp`;
  writeFileSync(temporary, text);
  renameSync(temporary, target);
}
