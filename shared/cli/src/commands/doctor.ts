import { counted, UserError } from '@plumbline-mcp/kit';
import { HOSTS } from '@plumbline-mcp/kit/internal';
import { CLIENT_NAMES, CLIENTS, type Client, chosenConfigs } from '../clients/clients.ts';
import { commentWarning, readConfig } from '../clients/config-file.ts';
import { serverArgumentsOf, wordsOf } from '../clients/entry.ts';
import type { Table } from '../clients/format.ts';
import { defineCommand, type Machine } from '../command.ts';
import { commandLineOf, entriesOf, ourServer, projectOf } from '../doctor/entries.ts';
import { type Finding, fault, formatFinding, good, warning } from '../doctor/finding.ts';
import { checkGit, checkNode, checkSqlite } from '../doctor/machine.ts';
import { startEntry } from '../doctor/start-entry.ts';
import { isOutdated } from '../installation.ts';
import { reachesNothing } from '../server-arguments.ts';
import { findServer, type InstalledServer, isPath } from '../servers.ts';
import { findOfficial } from '../switch/official.ts';

export const doctor = defineCommand('doctor', {
  usage: `[<client>...] [<path of a project that new made>...]\n\nClients: ${CLIENT_NAMES} (default: each that has a config)`,
  description: "Check this machine, and start our entries in each client's config as that client would.",
  options: {
    file: { value: 'FILE', description: "Check this config, such as a project's, instead of the user's." },
  },
  examples: ['', 'claude-desktop', 'vscode --file .vscode/mcp.json'],

  async run({ values, words }, machine) {
    const names = words.filter((word) => !isPath(word));
    const configs = chosenConfigs('doctor', names, values.file, machine);
    const projects = words.filter(isPath).map(findServer);
    let faults = 0;
    const report = (heading: string, findings: Finding[]): void => {
      faults += findings.filter(({ verdict }) => verdict === 'fault').length;
      machine.print(`${heading}\n${findings.map(formatFinding).join('\n')}\n`);
    };
    report('This machine', [checkNode(), checkGit(machine.env), await checkSqlite(machine)]);
    for (const { name, bundle, directory } of projects) {
      const line = { command: process.execPath, args: [bundle], env: machine.env, cwd: machine.cwd };
      report(
        directory,
        await startEntry({ server: name, line, features: {}, limitSeconds: 60, rewrite: '' }),
      );
    }
    for (const { client, path } of configs) {
      const there = { ...machine, cwd: projectOf(path, machine) };
      const findings = await orFault(() => checkConfig(client, path, names.length > 0, projects, there));
      if (findings.length > 0) report(`${client.title}: ${path}`, findings);
      else machine.print(`${client.title} has no config at ${path}\n`);
    }
    machine.print(faults === 0 ? 'No faults found.' : `${counted(faults, 'fault')} found.`);
    return faults === 0 ? 0 : 1;
  },
});

async function orFault(check: () => Promise<Finding[]>): Promise<Finding[]> {
  return check().catch((error) => [fault(error instanceof UserError ? error.message : String(error))]);
}

async function checkConfig(
  client: Client,
  path: string,
  isNamed: boolean,
  projects: InstalledServer[],
  machine: Machine,
): Promise<Finding[]> {
  const file = readConfig(client, path);
  const add = `Add one with: config ${client.name} <server> --write`;
  if (!file.bytes) return isNamed ? [fault(`There is no such file, so no server is set up. ${add}`)] : [];

  const findings: Finding[] = [];
  const comments = commentWarning(client, file);
  if (comments) findings.push(warning(comments));
  if (file.encoding === 'UTF-16' || (file.encoding && client.isStrict)) {
    findings.push(
      warning(`The file is ${file.encoding}, which ${client.title} may refuse. Save it as plain UTF-8.`),
    );
  }
  for (const section of new Set(CLIENTS.map((other) => other.section))) {
    const misplaced =
      section === client.section ? [] : entriesOf({ ...client, section }, file.content, machine);
    for (const [name] of misplaced.filter(([, entry]) => ourServer(entry))) {
      findings.push(
        fault(`${name}: it is under "${section}", but ${client.title} reads "${client.section}".`),
      );
    }
  }
  for (const [name, entry] of entriesOf(client, file.content, machine)) {
    const server = ourServer(entry, projects);
    const results = server ? await orFault(() => checkEntry(client, name, entry, server, machine)) : [];
    if (!server && findOfficial(wordsOf(client, entry)))
      results.push(warning(`this is the official server. To see ours in its place: switch ${client.name}`));
    findings.push(...results.map((finding) => ({ ...finding, text: `${name}: ${finding.text}` })));
  }
  return findings.length > 0 ? findings : [good(`The file parses, and has no server of ours. ${add}`)];
}

async function checkEntry(
  client: Client,
  name: string,
  entry: Table,
  installed: InstalledServer,
  machine: Machine,
): Promise<Finding[]> {
  const server = installed.name;
  if (entry.enabled === false || entry.disabled === true)
    return [warning('it is switched off in the config.')];
  if (JSON.stringify(entry).includes('${input:')) {
    return [warning(`not started, because ${client.title} asks you for one of its values.`)];
  }
  const line = commandLineOf(client, entry, machine);
  if (line.args.includes('--http')) return [fault('the client talks to it on stdio. Remove --http.')];
  const naming = name === server ? '' : ` --name ${name}`;
  const needsRepair = isOutdated(installed, [line.command, ...line.args], machine);
  const rewrite = needsRepair
    ? `To repair every such entry: switch ${client.name} --write`
    : `To write the entry anew: config ${client.name} ${server} [arguments]${naming} --write`;
  const limitSeconds = client.startLimit?.(entry, machine) || client.startSeconds;
  const features = {
    name: HOSTS[client.name]?.clientName,
    roots: client.sendsRoots ? [machine.cwd] : undefined,
  };
  const findings = await startEntry({ server, line, features, limitSeconds, rewrite });
  if (needsRepair && findings[0]?.verdict === 'good')
    findings.push(warning(`it is a copy of another release. ${rewrite}`));
  if (reachesNothing(installed, serverArgumentsOf(client, { ...line }, server) ?? [], client.sendsRoots))
    findings.push(
      fault(
        `it can reach nothing, since it names no folder and gets no roots from ${client.title}. ${rewrite}`,
      ),
    );
  const git = server === 'git' ? [checkGit(line.env)] : [];
  return [...findings, ...git.filter(({ verdict }) => verdict !== 'good')];
}
