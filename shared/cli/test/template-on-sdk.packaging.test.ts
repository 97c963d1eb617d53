import { join } from 'node:path';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../src/servers.ts';
import { build, scaffold } from './project.ts';

/** All that a client sees of a short session. */
async function play(bundle, era) {
  const sample = ({ messages }) => `In short: ${messages[0].content.text}`;
  const server = await connect(bundle, { era, sample });
  const { client } = server;
  const uri = 'notes://topics/garden';
  await server.subscribe(uri);
  const counts = [];
  for (let index = 0; index < 12; index++) {
    counts.push(
      (await server.call('add_note', { topic: index % 2 ? 'garden' : 'house', text: `Note ${index}` }))
        .structuredContent,
    );
  }
  await expect.poll(() => server.updates).toEqual(Array(6).fill(uri));
  const pages = [];
  do pages.push((await server.call('list_notes', { cursor: pages.at(-1)?.nextCursor })).structuredContent);
  while (pages.at(-1).nextCursor);
  const complete = async (ref) =>
    (await client.complete({ ref, argument: { name: 'topic', value: 'g' } })).completion.values;
  return {
    tools: (await client.listTools()).tools.map(({ name, description }) => [name, description]),
    counts,
    notes: pages.flatMap(({ notes }) => notes),
    summary: (await server.call('summarize_notes', { topic: 'garden' })).text,
    resource: (await client.readResource({ uri })).contents,
    prompt: (await client.getPrompt({ name: 'review_notes', arguments: { topic: 'house' } })).messages,
    completions: [
      await complete({ type: 'ref/prompt', name: 'review_notes' }),
      await complete({ type: 'ref/resource', uri: 'notes://topics/{topic}' }),
    ],
  };
}

test('the twin on the SDK alone answers as the template does, in both eras', async () => {
  const project = scaffold();
  build(project);
  const outfile = join(temporaryDirectory(), 'main.cjs');
  const entryPoints = [join(ROOT, 'shared/cli/template-on-sdk/main.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node' });
  for (const era of ['legacy', 'modern']) {
    const template = await play(join(project, 'dist/main.cjs'), era);
    expect(template.notes).toHaveLength(12);
    expect(await play(outfile, era)).toEqual(template);
  }
});
