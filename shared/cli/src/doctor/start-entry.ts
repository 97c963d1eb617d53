import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { counted, excerpt } from '@plumbline-mcp/kit';
import {
  type ClientFeatures,
  type CommandLine,
  ServerProcess,
  Session,
  StreamTransport,
} from '@plumbline-mcp/kit/client';
import { isInCache } from '../installation.ts';
import { readServerLog } from '../server-log.ts';
import { type Finding, fault, good, warning } from './finding.ts';

/** The least patient clients wait this long. */
const SLOW_SECONDS = 10;

/** A call whose reply says so if the client's roots displaced a configured directory. */
const ROOTS_PROBES: Record<string, [tool: string, args: Record<string, unknown>]> = {
  filesystem: ['list_allowed_directories', {}],
  git: ['git_status', { repo_path: resolve('/no such repository') }],
};

interface Trial {
  server: string;
  line: Required<CommandLine>;
  /** The client to play. */
  features: ClientFeatures;
  limitSeconds: number;
  /** How to replace a broken command. */
  rewrite: string;
}

/** Starts a server as its client would, lists its tools and stops it. */
export async function startEntry({
  server: name,
  line,
  features,
  limitSeconds,
  rewrite,
}: Trial): Promise<Finding[]> {
  const script = line.args.find((word) => /(main|bin)\.cjs$/.test(word));
  if (script && !existsSync(resolve(line.cwd, script))) {
    const reason = isAbsolute(script) ? 'does not exist' : 'is not an absolute path';
    return [fault(`${script} ${reason}. ${rewrite}`)];
  }
  const began = Date.now();
  const server = new ServerProcess(line);
  let output = '';
  server.child.stdout.on('data', (chunk) => {
    output ||= String(chunk).trim();
  });
  const session = new Session(features);
  const tools = session
    .connect(new StreamTransport(server.child.stdout, server.child.stdin))
    .then(() => session.client.listTools());
  const outcome = await Promise.race([
    tools.catch(() => 'failed' as const),
    server.exited.then(() => 'failed' as const),
    new Promise<'late'>((done) => setTimeout(done, limitSeconds * 1000, 'late').unref()),
  ]);
  const seconds = (Date.now() - began) / 1000;
  const displaced = typeof outcome === 'object' && features.roots ? await checkRoots(session, name) : [];
  await session.client.close();
  await stop(server, outcome === 'late');

  const { warnings, plain } = readServerLog(server.stderr);
  if (outcome === 'late')
    return [fault(`no answer in ${limitSeconds} s, when the client gives up. ${rewrite}`)];
  if (outcome === 'failed') {
    if (server.child.pid === undefined) return [fault(`${whyNotStarted(line, server.stderr)} ${rewrite}`)];
    const said = [...warnings, ...plain].slice(-12).map((text) => excerpt(text, 400));
    return [fault(`it stopped with status ${server.child.exitCode}:\n${[...said, rewrite].join('\n')}`)];
  }
  const findings = [
    good(`${counted(outcome.tools.length, 'tool')} in ${seconds.toFixed(1)} s`),
    ...warnings.map(warning),
    ...displaced,
  ];
  if (!output.startsWith('{')) {
    findings.push(
      fault(`"${excerpt(output, 60)}" on stdout is not a protocol message. Give npm the flag -s.`),
    );
  }
  if (seconds > SLOW_SECONDS)
    findings.push(warning(`some clients give up after ${SLOW_SECONDS} s. ${rewrite}`));
  if (script && isInCache(script))
    findings.push(warning(`it runs from a cache that npm may clean. ${rewrite}`));
  return findings;
}

async function checkRoots(session: Session, server: string): Promise<Finding[]> {
  const probe = ROOTS_PROBES[server];
  const reply = probe && (await session.call(...probe).catch(() => undefined));
  const lines =
    reply?.content.flatMap((block) => (block.type === 'text' ? block.text.split('\n') : [])) ?? [];
  const note = lines.find((line) => line.includes('roots displaced'));
  return note ? [warning(`this client sends the folder that it works in as a root. ${note}`)] : [];
}

async function stop(server: ServerProcess, isStuck: boolean): Promise<void> {
  const { child } = server;
  // What npx started may outlive it and hold the pipes open.
  const letGo = (): void => {
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  };
  const timer = setTimeout(letGo, 1000);
  await server.stop(isStuck ? 'SIGTERM' : undefined);
  clearTimeout(timer);
}

function whyNotStarted({ command, env }: Required<CommandLine>, error: string): string {
  if (!error.includes('ENOENT')) return `${command} cannot be run (${error.trim()}).`;
  if (/ -|\.cjs/.test(command)) return `"command" must be the program alone, with its arguments in "args".`;
  return isAbsolute(command)
    ? `${command} does not exist.`
    : `${command} is not on the client's PATH (${env.PATH ?? env.Path}).`;
}
