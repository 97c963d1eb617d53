import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { excerpt, type Options, toAbsolute, UsageError, unexpandedVariable } from '@plumbline-mcp/kit';
import { refuseSwallowedFlags } from '@plumbline-mcp/kit/internal';
import type { Machine } from './command.ts';
import { findServer, findServers, type InstalledServer } from './servers.ts';

const IS_PATH = /\b(DIR|DIRECTORY|FILE)\b/;

/**
 * Checks a server's arguments and makes their paths absolute, since a client starts it in any directory.
 * Adds `--client`.
 */
export function portableArguments(
  server: InstalledServer,
  args: string[],
  client: string,
  machine: Machine,
): string[] {
  const { flags, positionals } = readHelp(server);
  refuseSwallowedFlags('plumbline-mcp', flags, machine.env);
  const absolute = (path: string, kind: string): string => {
    if (path === '') throw new UsageError('A path is empty. Check the variables in your command.');
    // Some clients fill in variables such as ${workspaceFolder}, and some flags also take a URL.
    if (unexpandedVariable(path) || path.startsWith('{env:') || /^(?!file:)[a-z][a-z\d+]+:\/\//i.test(path))
      return path;
    const resolved = toAbsolute(path, machine.cwd);
    if (kind.includes('DIR') && !existsSync(resolved))
      machine.remark(`Note: ${resolved} does not exist yet.`);
    return resolved;
  };
  const { tokens } = parse(args, flags);
  const checked = tokens.flatMap((token) => {
    if (token.kind === 'option-terminator') return ['--'];
    if (token.kind === 'positional') {
      if (IS_PATH.test(positionals)) return [absolute(token.value, positionals)];
      if (positionals) return [token.value];
      throw new UsageError(`${server.name} takes no "${excerpt(token.value)}"; see ${server.name} --help.`);
    }
    const { name, rawName, value } = token;
    if (!Object.hasOwn(flags, name)) {
      throw new UsageError(`Unknown flag ${excerpt(rawName)}; see config --help and ${server.name} --help.`);
    }
    if (name === 'http')
      throw new UsageError(
        'A client starts its servers on stdio. Leave out --http, or name a running server with --url.',
      );
    const kind = flags[name]?.value;
    if (!kind && value !== undefined) throw new UsageError(`${rawName} is a switch and takes no value.`);
    if (!kind) return [rawName];
    if (value === undefined || (!token.inlineValue && value.startsWith('--'))) {
      throw new UsageError(`${rawName} needs a value: ${rawName} ${kind}.`);
    }
    const text = IS_PATH.test(kind) ? absolute(value, kind) : value;
    return text.startsWith('-') ? [`--${name}=${text}`] : [rawName, text];
  });
  return withClient(checked, client);
}

/** Splits `filesystem ~/a git -r ~/b` at each of our servers' names, unless that is the value of a flag. */
export function splitByServer([first, ...words]: string[]): { server: InstalledServer; args: string[] }[] {
  const server = findServer(first);
  const names = findServers().map(({ name }) => name);
  const next = words.some((word) => names.includes(word))
    ? parse(words, readHelp(server).flags).tokens.find(
        (token) => token.kind === 'positional' && names.includes(token.value),
      )?.index
    : undefined;
  const others = next === undefined ? [] : splitByServer(words.slice(next));
  if (others.some((other) => other.server.name === server.name))
    throw new UsageError(`${server.name} is named twice. For a folder of that name, write ./${server.name}.`);
  return [{ server, args: words.slice(0, next) }, ...others];
}

export function withClient(args: string[], client: string): string[] {
  if (args.some((word) => /^--client(=|$)/.test(word))) return args;
  return args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, '--client', client);
}

/** Whether a server that needs a grant has none with these arguments, in a client that may or may not send roots. */
export function reachesNothing(server: InstalledServer, args: string[], sendsRoots: boolean): boolean {
  if (!server.needsGrant) return false;
  const { flags } = readHelp(server);
  const { tokens, values } = parse(args, flags);
  const namesFolder = tokens.some(
    (token) =>
      token.kind === 'positional' || (token.kind === 'option' && flags[token.name]?.value?.includes('DIR')),
  );
  return !namesFolder && (!sendsRoots || values.roots === 'ignore' || values.roots === 'within');
}

/** The arguments of `before` that `after` lacks, each flag with its value. */
export function droppedArguments(server: InstalledServer, before: string[], after: string[]): string[] {
  const { flags } = readHelp(server);
  const [old, kept] = [before, after].map((args) =>
    parse(args, flags).tokens.flatMap((token) => {
      if (token.kind === 'option') return [`--${token.name}`, token.value ?? []].flat().join(' ');
      return token.kind === 'positional' ? token.value : [];
    }),
  );
  return old?.filter((argument) => !kept?.includes(argument)) ?? [];
}

function parse(args: string[], flags: Options) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) },
    ]),
  );
  return parseArgs({ args, options, strict: false, tokens: true });
}

/** A server's help is generated from its flags, so it tells which of them exist and which take a path. */
function readHelp({ bundle }: InstalledServer): { flags: Options; positionals: string } {
  const help = execFileSync(process.execPath, [bundle, '--help'], { encoding: 'utf8' });
  const rows = [...help.matchAll(/^ {2}(?:-(\w), )?--([\w-]+)(?: (\S+))?/gm)];
  return {
    flags: Object.fromEntries(
      rows.map(([, short, name, value]) => [name, { short, value, description: '' }]),
    ),
    positionals: /^Usage: \S+ \[flags\] (.+)$/m.exec(help)?.[1] ?? '',
  };
}
