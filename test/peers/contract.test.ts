// test/contract holds our servers to a record of the official ones, without Python. This keeps the record true.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PYTHON_SERVERS, pythonServer } from './python.ts';
import { startBoth } from './side-by-side.ts';

const argumentsOf = ({ properties, required }) => ({
  defaults: Object.entries(properties).map(([name, field]) => [name, field.default ?? null]),
  required,
});

test.each(PYTHON_SERVERS)('the record of %s has its version, flags, tools and arguments', async (name) => {
  const record = JSON.parse(readFileSync(new URL(`../contract/official/${name}.json`, import.meta.url)));
  const [{ client }] = await startBoth(name, () => []);
  expect(record.source).toContain(client.getServerVersion().version);
  const help = execFileSync(pythonServer(name), ['--help'], { encoding: 'utf8' });
  expect(record.flags).toEqual(expect.arrayContaining(help.match(/--[a-z-]+/g)));

  const { tools } = await client.listTools();
  expect(Object.keys(record.tools).sort()).toEqual(tools.map((tool) => tool.name).sort());
  for (const { name, inputSchema, outputSchema } of tools) {
    const { input, outputFields } = record.tools[name];
    expect(argumentsOf(input), name).toEqual(argumentsOf(inputSchema));
    expect(outputFields, name).toEqual(Object.keys(outputSchema?.properties ?? {}));
  }
});
