import { expect } from 'vitest';

export const READERS = [
  'read_text_file',
  'read_file',
  'read_media_file',
  'get_file_info',
  'list_directory',
  'list_directory_with_sizes',
  'directory_tree',
  'search_files',
  'grep_files',
  'summarize_file',
];
export const WRITERS = {
  write_file: { content: 'x' },
  append_file: { content: 'x' },
  edit_file: { edits: [] },
  create_directory: {},
};
export const argsFor = (path) => ({ path, pattern: '*' });

export async function expectNoWayToWrite({ refused }, path, reason) {
  for (const [tool, args] of Object.entries(WRITERS)) {
    expect(await refused(tool, { path, ...args }), tool).toContain(reason);
  }
  for (const tool of ['move_file', 'copy_file']) {
    expect(await refused(tool, { source: 'open', destination: `${path}.d/new` }), tool).toContain(reason);
  }
}

export async function expectNoWayToRead(server, path, reason) {
  // A fork may leave some of these out.
  const { tools } = await server.client.listTools();
  for (const { name } of tools.filter(({ name }) => READERS.includes(name)))
    expect(await server.refused(name, argsFor(path)), name).toContain(reason);
  expect(await server.refused('copy_file', { source: path, destination: 'copy' })).toContain(reason);
  expect(await server.ok('read_multiple_files', { paths: [path] })).toContain(reason);
  if (!server.client.getServerCapabilities().resources) return;
  const uri = `file://${server.root}/${path}`;
  await expect(server.client.readResource({ uri })).rejects.toThrow(reason);
  await expect(server.subscribe(uri)).rejects.toThrow(reason);
  for (const name of ['review_file', 'explain_directory']) {
    await expect(server.client.getPrompt({ name, arguments: { path } })).rejects.toThrow(reason);
  }
}
