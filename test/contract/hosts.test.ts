// What the filesystem server does for the hosts of docs/hosts.md, without running them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { ROOT } from './servers.ts';

const start = (options) => connect(join(ROOT, 'servers/filesystem/dist/main.cjs'), options);
const textOf = ({ content }) => content.map(({ text }) => text).join('\n');

describe.each(['legacy', 'modern'])('roots (%s)', (era) => {
  test('once they displace a folder, a change by relative path gives the absolute one', async () => {
    const [named, root] = [temporaryDirectory(), temporaryDirectory()];
    const write = async (options) =>
      (
        await (
          await start({ era, args: [named, '--roots', 'replace'], ...options })
        ).call('write_file', { path: 'todo.txt', content: '' })
      ).text;
    expect(await write({ roots: [root] })).toBe(`Successfully wrote to ${join(root, 'todo.txt')}`);
    expect(await write({})).toBe('Successfully wrote to todo.txt');
  });

  test('one that is not a file: URI does not discard the rest', async () => {
    const root = temporaryDirectory();
    const server = await start({ era, roots: ['https://example.com/repo', pathToFileURL(root).href] });
    const reply = await server.call('list_allowed_directories');
    expect(reply.text).toBe(`Allowed directories:\n${root}`);
    expect(textOf(reply)).toContain('https://example.com/repo is not on this machine');
  });
});

test('the text of a change has all that its structured form has', async () => {
  const server = await start({ args: [temporaryDirectory({ a: 'old\n' })] });
  const edit = { path: 'a', edits: [{ oldText: 'old', newText: 'new' }] };
  const [dry, real] = [
    await server.call('edit_file', { ...edit, dryRun: true }),
    await server.call('edit_file', edit),
  ];
  for (const form of [textOf, (reply) => JSON.stringify(reply.structuredContent)]) {
    expect([form(dry), form(real)].map((shown) => shown.includes('dry run'))).toEqual([true, false]);
  }
  for (const field of ['changeId', 'hash'])
    expect(textOf(real)).toContain(`${field}: ${real.structuredContent[field]}`);
});

test('a file whose JSON needs many escapes is paged, so that both forms fit', async () => {
  const server = await start({ args: [temporaryDirectory({ a: '"\t\n'.repeat(19_900) })] });
  const { text, structuredContent } = await server.call('read_text_file', { path: 'a' });
  expect(text).toContain('[Partial result: lines 1-');
  expect(JSON.stringify(structuredContent).length).toBeLessThanOrEqual(60_000);
});

test('an object is written as JSON to a .json file, and refused elsewhere', async () => {
  const root = temporaryDirectory();
  const server = await start({ args: [root] });
  await server.call('write_file', { path: 'p.json', content: { a: [1, null] } });
  expect(JSON.parse(readFileSync(join(root, 'p.json'), 'utf8'))).toEqual({ a: [1, null] });
  expect((await server.call('write_file', { path: 'p.txt', content: ['a'] })).isError).toBe(true);
});
