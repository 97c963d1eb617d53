import { messageOf, UserError } from '@plumbline-mcp/kit';
import { CLIENT_NAMES, type Client, chosenConfigs } from '../clients/clients.ts';
import { readConfig, writeConfig } from '../clients/config-file.ts';
import { allEntries, inCommonForm, wordsOf } from '../clients/entry.ts';
import { type Table, valueAt } from '../clients/format.ts';
import { mergeEntry } from '../clients/merge.ts';
import { defineCommand, type Machine } from '../command.ts';
import { commandLineOf, projectOf } from '../doctor/entries.ts';
import { startEntry } from '../doctor/start-entry.ts';
import { importMemory } from '../switch/memory-data.ts';
import { planFor, type Replacement } from '../switch/plan.ts';

export const switchOver = defineCommand('switch', {
  usage: `[<client>...]\n\nClients: ${CLIENT_NAMES} (default: each that has a config)`,
  description: "Replace the official servers in a client's config with ours, and repair our entries.",
  options: {
    write: { description: 'Make the change, after checking each entry and making a backup.' },
    file: { value: 'FILE', description: "Use this config, such as a project's, instead of the user's." },
  },
  examples: ['', 'claude-desktop --write', 'vscode --file .vscode/mcp.json --write'],

  async run({ values, words }, machine) {
    const outcomes: Outcome[] = [];
    for (const { client, path } of chosenConfigs('switch', words, values.file, machine)) {
      try {
        outcomes.push(...(await switchConfig(client, path, values.write, machine)));
      } catch (error) {
        // One broken config must not hold up the others.
        machine.remark(messageOf(error));
        outcomes.push('failed');
      }
    }
    if (outcomes.length === 0)
      machine.print('No config has an official server, or an entry of ours to repair.');
    if (outcomes.includes('switched') && !values.write)
      machine.print('Nothing was changed. Add --write to do this.');
    return outcomes.includes('failed') ? 1 : 0;
  },
});

type Outcome = 'switched' | 'left' | 'failed';

async function switchConfig(
  client: Client,
  path: string,
  writes: boolean,
  machine: Machine,
): Promise<Outcome[]> {
  const { print } = machine;
  const file = readConfig(client, path);
  const outcomes: Outcome[] = [];
  let { text } = file;
  for (const { within, name, present } of allEntries(client, file.content)) {
    const plan = planFor(client, present, machine);
    if (!plan) continue;
    if (outcomes.length === 0) print(`${client.title}: ${path}`);
    print(`  ${name}${within[1] ? ` (in ${within[1]})` : ''}`);
    if ('obstacle' in plan) {
      print(`    Left as it is: ${plan.obstacle}.`);
      outcomes.push('left');
      continue;
    }
    const [data, ...otherData] = plan.data;
    print(`    - ${wordsOf(client, present).join(' ')}\n    + ${wordsOf(client, plan.entry).join(' ')}`);
    if (data) print(`    Its memories come from ${data}, which stays as it is.`);
    for (const other of otherData)
      print(`    There are more in ${other}. "memory import FILE" adds those too.`);
    try {
      const merged = mergeEntry(client, text, name, plan.entry, within);
      const entry = valueAt(client.format.parse(merged), [...within, client.section, name]) as Table;
      if (writes) await bringUp(client, entry, plan, { ...machine, cwd: projectOf(path, machine) });
      text = merged;
      outcomes.push('switched');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      print(`    Left as it is: ${error.message}`);
      outcomes.push('failed');
    }
  }
  if (writes && text !== file.text) {
    const backup = await writeConfig(file, text);
    print(`  Restart ${client.title}. To go back, copy ${backup} over the config.`);
  }
  return outcomes;
}

/** Starts the new entry as its client would, and imports its data. */
async function bringUp(
  client: Client,
  entry: Table,
  { server, data: [data] }: Replacement,
  machine: Machine,
) {
  if (JSON.stringify(entry).includes('${input:')) {
    if (data)
      throw new UserError(
        `${client.title} asks you for one of its values, so its memories cannot be imported.`,
      );
    return machine.print(`    Not tried, because ${client.title} asks you for one of its values.`);
  }
  const line = commandLineOf(client, inCommonForm(client, entry), machine);
  const findings = await startEntry({
    server: server.name,
    line,
    features: {},
    limitSeconds: 60,
    rewrite: '',
  });
  const fault = findings.find(({ verdict }) => verdict === 'fault');
  if (fault) throw new UserError(`ours did not start; ${fault.text.trim()}`);
  machine.print(`    It starts: ${findings.map(({ text }) => text).join('; ')}`);
  if (data) machine.print(`    ${importMemory(data, line)}`);
}
