import { UserError } from '@plumbline-mcp/kit';
import { launch, type Session } from '@plumbline-mcp/kit/client';
import type { Machine } from './command.ts';
import { readServerLog } from './server-log.ts';
import type { InstalledServer } from './servers.ts';

/** Runs a server for one piece of work, in the user's own environment, and passes its warnings on. */
export async function withServer<Result>(
  server: InstalledServer,
  args: string[],
  { env, cwd, remark }: Machine,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  if (args.includes('--http'))
    throw new UserError('This command talks to the server on stdio. Leave out --http.');
  const session = await launch({ command: process.execPath, args: [server.bundle, ...args], env, cwd });
  try {
    return await work(session);
  } finally {
    await session.close();
    for (const warning of readServerLog(session.process.stderr).warnings)
      remark(`${server.name}: ${warning}`);
  }
}
