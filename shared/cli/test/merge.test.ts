import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLIENTS, findClient } from '../src/clients/clients.ts';
import { mergeEntry } from '../src/clients/merge.ts';

const entry = { type: 'stdio', command: 'node', args: ['x'] };

test('JSON keeps its comments where they are, its indentation and its line endings', () => {
  const before = [
    '{',
    '\t// mine',
    '\t"servers": {',
    '\t\t"a": { "command": "a" } // keep, please',
    '\t},',
    '}',
  ];
  const after = [
    ...before.slice(0, 3),
    '\t\t"a": { "command": "a" }, // keep, please',
    ...['"b": {', '\t"type": "stdio",', '\t"command": "node",', '\t"args": [', '\t\t"x"', '\t]', '}'].map(
      (line) => `\t\t${line}`,
    ),
    ...before.slice(4),
  ];
  expect(mergeEntry(findClient('vscode'), before.join('\r\n'), 'b', entry)).toBe(after.join('\r\n'));
});

test.each([
  ['cursor', '// note\n{"mcpServers":{"m":{"command":"npx","env":{"KEPT":"1"},}}}'],
  ['codex', '[mcp_servers.m]\ncommand = "npx" # note\n[mcp_servers.m.env]\nKEPT = "1"\n[other]\na = 1'],
  ['codex', '[mcp_servers."m"] # note\r\nargs = [\r\n"a",\r\n]\r\nenv = { KEPT = "1" }\r\n'],
  ['codex', '[mcp_servers] # note\nm = { command = "npx", env = { KEPT = "1" } }'],
  ['codex', 'mcp_servers.m.command = "npx" # note\nmcp_servers.m.env.KEPT = "1"'],
  ['codex', 'mcp_servers = { m = { env = { KEPT = "1" } } } # note'],
  ['codex', '[mcp_servers.m.env] # note\nKEPT = "1"'],
])('%s: an entry keeps its variables, and gets a neighbour, in %j', (name, text) => {
  const client = findClient(name);
  const changed = mergeEntry(client, text, 'm', { ...entry, env: { NEW: '2' } });
  const merged = mergeEntry(client, changed, 'n', entry);
  expect(client.format.parse(merged)[client.section]).toMatchObject({
    m: { ...entry, env: { KEPT: '1', NEW: '2' } },
    n: entry,
  });
  expect(merged).toContain(' note');
});

test.each(CLIENTS)('$name: after any series of merges, each name has its last entry', (client) => {
  const text = fc.string({ unit: 'binary' });
  const entries = fc.record({ command: text, args: fc.array(text) }, { noNullPrototype: true });
  const merges = fc.array(fc.tuple(fc.constantFrom('a', 'b-1', 'constructor'), entries), { minLength: 1 });
  fc.assert(
    fc.property(merges, (steps) => {
      const merged = steps.reduce((config, [name, next]) => mergeEntry(client, config, name, next), '');
      const parsed = JSON.parse(JSON.stringify(client.format.parse(merged)));
      expect(parsed[client.section]).toMatchObject(Object.fromEntries(steps));
    }),
    { seed: 9, numRuns: 40 },
  );
});
