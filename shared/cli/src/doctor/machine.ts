import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@plumbline-mcp/kit';
import { launch } from '@plumbline-mcp/kit/client';
import type { Machine } from '../command.ts';
import { findServer, ROOT } from '../servers.ts';
import { type Finding, fault, good, warning } from './finding.ts';

const isAtLeast = (version: string, minimum: string): boolean =>
  version.localeCompare(minimum, 'en', { numeric: true }) >= 0;

export function checkNode(version: string = process.versions.node): Finding {
  const advice = 'Install Node 24, and run config again.';
  if (!isAtLeast(version, '20.19')) return fault(`Node ${version} is too old: 20.19 is the least. ${advice}`);
  const found = `Node ${version}, at ${process.execPath}`;
  return isAtLeast(version, '22')
    ? good(found)
    : warning(`${found}, works but gets no more security fixes. ${advice}`);
}

export function checkGit(env: NodeJS.ProcessEnv): Finding {
  const { stdout } = spawnSync('git', ['--version'], { env, encoding: 'utf8', timeout: 10_000 });
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout ?? '')?.[0];
  if (version && isAtLeast(version, '2.30')) return good(`git ${version}`);
  const problem = version ? `git ${version} is too old` : 'git is not on the PATH';
  return fault(
    `${problem}. The git server needs git 2.30 or later: install it, or add its folder to the PATH.`,
  );
}

/** Asks the memory server itself, on a scratch database, since only it knows which drivers it can use. */
export async function checkSqlite({ env }: Machine): Promise<Finding> {
  const scratch = mkdtempSync(join(tmpdir(), 'plumbline-doctor-'));
  try {
    const session = await launch({
      command: process.execPath,
      args: [findServer('memory').bundle, '--database', join(scratch, 'memory.db')],
      env: { SystemRoot: env.SystemRoot, HOME: scratch, USERPROFILE: scratch },
    });
    const { isError, text } = await session.call('read_graph').finally(session.close);
    if (isError) throw new Error(text);
    const args = [findServer('memory').bundle, 'sqlite-version'];
    return good(`SQLite ${spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout.trim()}`);
  } catch (error) {
    return fault(`SQLite: ${messageOf(error)}\nIt is installed in ${ROOT}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
