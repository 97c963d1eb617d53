import { join } from 'node:path';
import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { catalogueOf, pagesOf, ROOT, SERVERS, start } from './servers.ts';
import { toolsMarkdown } from './tools-markdown.ts';

const UNPORTABLE_KEYWORDS = /^(\$.*|anyOf|oneOf|allOf|not|format|exclusiveM.*)$/;

function portabilityFaults(schema, path) {
  const faults = Object.keys(schema).filter((keyword) => UNPORTABLE_KEYWORDS.test(keyword));
  if (typeof schema.type !== 'string') faults.push('no single type');
  if (schema.type === 'array' && !schema.items) faults.push('no items');
  if (schema.enum?.some((value) => typeof value !== 'string')) faults.push('an enum of non-strings');
  if (schema.default === null) faults.push('a null default');
  if (schema.additionalProperties === false) faults.push('closed');
  const children = Object.entries({ ...schema.properties, ...(schema.items && { '[]': schema.items }) });
  return [
    ...faults.map((fault) => `${path}: ${fault}`),
    ...children.flatMap(([name, child]) => portabilityFaults(child, `${path}.${name}`)),
  ];
}

/** Ways in which a call written for the official schema would not work against ours. */
function compatibilityFaults(official, ours, path) {
  if (!ours) return [`${path} is missing`];
  const isNumeric = (schema) => ['number', 'integer'].includes(schema.type);
  const faults = [];
  if (ours.type !== official.type && !(isNumeric(ours) && isNumeric(official)))
    faults.push(`${path} changed type`);
  if (ours.enum && official.enum?.some((value) => !ours.enum.includes(value)))
    faults.push(`${path} lost a value`);
  if (official.default !== undefined && JSON.stringify(ours.default) !== JSON.stringify(official.default)) {
    faults.push(`${path} changed its default`);
  }
  for (const name of ours.required ?? []) {
    if (!official.required?.includes(name)) faults.push(`${path}.${name} became required`);
  }
  for (const [name, field] of Object.entries(official.properties ?? {})) {
    faults.push(...compatibilityFaults(field, ours.properties?.[name], `${path}.${name}`));
  }
  return official.items
    ? [...faults, ...compatibilityFaults(official.items, ours.items, `${path}[]`)]
    : faults;
}

describe.each(SERVERS)('$name', (server) => {
  test('its lists match the committed snapshot and TOOLS.md', async () => {
    const { client } = await start(server);
    const { resources: _, ...catalogue } = await catalogueOf(client);
    const snapshot = { instructions: client.getInstructions(), ...catalogue };
    await expect(`${JSON.stringify(snapshot, null, 2)}\n`).toMatchFileSnapshot(
      join(ROOT, 'test/snapshots', `${server.name}.json`),
    );
    await expect(toolsMarkdown(client.getServerVersion().title, catalogue)).toMatchFileSnapshot(
      join(server.directory, 'TOOLS.md'),
    );
  });

  test('every tool is described briefly, with true annotations and portable schemas', async () => {
    const { client } = await start(server);
    expect(client.getServerVersion().version).toBe(server.manifest.version);
    expect(client.getInstructions().length).toBeLessThanOrEqual(2048);
    const { tools } = await client.listTools();
    for (const { name, title, description, annotations, inputSchema, outputSchema } of tools) {
      expect(title, name).toMatch(/\S/);
      expect(description.length, name).toBeLessThanOrEqual(1024);
      const hints = annotations.readOnlyHint ? [] : ['destructiveHint', 'idempotentHint'];
      for (const hint of ['readOnlyHint', 'openWorldHint', ...hints]) {
        expect(annotations[hint], `${name}.${hint}`).toBeTypeOf('boolean');
      }
      if (server.unportable.includes(name)) continue;
      for (const schema of [inputSchema, outputSchema].filter(Boolean)) {
        expect(schema, name).toMatchObject({ type: 'object', properties: {} });
        expect(portabilityFaults(schema, name)).toEqual([]);
      }
    }
  });

  test.runIf(server.official)('everything that the official server offers is still there', async () => {
    const { official } = server;
    const ours = await catalogueOf((await start(server)).client);
    for (const [name, { input, outputFields }] of Object.entries(official.tools)) {
      const tool = ours.tools.find((candidate) => candidate.name === name);
      expect(compatibilityFaults(input, tool?.inputSchema, name)).toEqual([]);
      expect(Object.keys(tool.outputSchema?.properties ?? {}), name).toEqual(
        expect.arrayContaining(outputFields),
      );
    }
    for (const [name, args] of Object.entries(official.prompts)) {
      const prompt = ours.prompts.find((candidate) => candidate.name === name);
      expect(
        prompt?.arguments.map((arg) => arg.name),
        name,
      ).toEqual(expect.arrayContaining(args));
    }
    expect(ours.resources.map(({ uri }) => uri)).toEqual(expect.arrayContaining(official.resources));
    expect(ours.resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual(
      expect.arrayContaining(official.resourceTemplates),
    );
  });

  test.each(EVERY_MODE)('small pages add up to the same lists ($era, $transport)', async (mode) => {
    const whole = await catalogueOf((await start(server)).client);
    const { client } = await start(server, { ...mode, args: ['--page-size', '3'] });
    for (const [list, items] of Object.entries(whole)) {
      const pages = await pagesOf(client, list);
      expect(pages.every((page) => page.length <= 3)).toBe(true);
      expect(pages.flat().map(({ name }) => name)).toEqual(items.map(({ name }) => name));
    }
    await expect(
      client.request({ method: 'tools/list', params: { cursor: 'nonsense' } }),
    ).rejects.toMatchObject({
      code: -32602,
    });
  });
});
