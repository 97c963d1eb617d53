import { prettyJson } from '@plumbline-mcp/kit';
import type { Session } from '@plumbline-mcp/kit/client';
import { formatRows } from '@plumbline-mcp/kit/internal';
import { defineCommand } from '../command.ts';
import { findServer, findServers } from '../servers.ts';
import { withServer } from '../trial.ts';

/** A server may have a resource for each file or entity. */
const MAX_RESOURCES = 20;

export const list = defineCommand('list', {
  usage: "[<server> [the server's arguments]]",
  description: "Show a server's tools, resources and prompts; without a server, the servers.",
  options: { json: { description: 'Print the lists as JSON, with their schemas.' } },
  passesFlagsOn: true,
  examples: ['time', 'git --read-only', 'memory --json'],

  async run({ values, words: [name, ...args], rest }, machine) {
    if (name === undefined) {
      const rows = findServers().map((server): [string, string] => [server.name, server.description]);
      machine.print(values.json ? prettyJson(Object.fromEntries(rows)) : formatRows(rows));
      return 0;
    }
    const offers = await withServer(findServer(name), [...args, ...rest], machine, readOffers);
    machine.print(values.json ? prettyJson(offers) : describe(offers));
    return 0;
  },
});

async function readOffers({ client }: Session) {
  const has = client.getServerCapabilities();
  const firstPage = has?.resources && (await client.request({ method: 'resources/list' }));
  return {
    tools: (await client.listTools()).tools,
    resources: firstPage?.resources.slice(0, MAX_RESOURCES) ?? [],
    hasMoreResources: Boolean(firstPage?.nextCursor || firstPage?.resources[MAX_RESOURCES]),
    resourceTemplates: has?.resources ? (await client.listResourceTemplates()).resourceTemplates : [],
    prompts: has?.prompts ? (await client.listPrompts()).prompts : [],
  };
}

function describe(offers: Awaited<ReturnType<typeof readOffers>>): string {
  const item = (heading: string, description = ''): string =>
    `  ${heading}\n      ${description.split(/(?<!e\.g\.)(?<=\.)\s|\n/)[0]}`.trimEnd();
  const signature = (name: string, fields: { name: string; required?: boolean }[] = []): string =>
    `${name}(${fields.map((field) => (field.required ? field.name : `${field.name}?`)).join(', ')})`;
  const sections = {
    Tools: offers.tools.map(({ name, description, inputSchema: { properties = {}, required } }) => {
      const fields = Object.keys(properties).map((key) => ({ name: key, required: required?.includes(key) }));
      return item(signature(name, fields), description);
    }),
    Resources: [
      ...offers.resourceTemplates.map(({ uriTemplate, description }) => item(uriTemplate, description)),
      ...offers.resources.map(({ uri, description }) => item(uri, description)),
      ...(offers.hasMoreResources ? ['  and more'] : []),
    ],
    Prompts: offers.prompts.map((prompt) =>
      item(signature(prompt.name, prompt.arguments), prompt.description),
    ),
  };
  return Object.entries(sections)
    .filter(([, items]) => items.length > 0)
    .map(([heading, items]) => `${heading}:\n${items.join('\n')}`)
    .join('\n\n');
}
