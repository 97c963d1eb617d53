import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { SERVERS } from '../contract/servers.ts';
import { awkwardNumber, awkwardText, wrongValue } from './awkward.ts';
import { range, report, sample, sized, test } from './run.ts';
import { sceneOf, staysHome } from './scenes.ts';
import { startSubject } from './subject.ts';

const people = range(40).map((n) => ({
  name: `P${n}`,
  entityType: 'person',
  observations: ['tea '.repeat(n * 9)],
}));
const knows = people.slice(1).map(({ name }) => ({ from: 'P0', to: name, relationType: 'knows' }));

/** Calls that give a cursor, after those that give them enough to page through. */
const PAGED = {
  filesystem: {
    paged: [
      ['read_text_file', { path: 'wide.txt' }],
      ['list_directory', { path: 'many' }],
      ['list_directory_with_sizes', { path: 'many', sortBy: 'size' }],
      ['search_files', { path: '.', pattern: '*' }],
      ['grep_files', { path: '.', pattern: 'line', context: 1 }],
      ['undo_change', {}],
    ],
    before: range(20).map((n) => ['write_file', { path: `new ${n}`, content: '' }]),
  },
  git: {
    before: [
      ['git_merge', { action: 'abort' }],
      ['git_add', { files: ['long.txt', 'wide.txt'] }],
      ['git_commit', { message: 'Add long files' }],
      ['git_add', { files: ['.'] }],
    ],
    paged: [
      ['git_status', {}],
      ['git_diff_staged', {}],
      ['git_log', { max_count: 1 }],
      ['git_show', { revision: 'HEAD' }],
      ['git_show_file', { path: 'wide.txt' }],
      ['git_list', { kind: 'reflog', max_count: 1 }],
    ],
  },
  memory: {
    before: [
      ...people.map((person) => ['create_entities', { entities: [person] }]),
      ['create_relations', { relations: knows }],
    ],
    paged: [
      ['read_graph', {}],
      ['search_nodes', { query: 'tea' }],
      ['open_nodes', { names: ['P39', 'P0'] }],
      ['traverse', { from: 'P0' }],
      ['list_changes', {}],
    ],
  },
};

const change = fc.record({
  at: fc.nat(),
  number: fc.oneof(awkwardNumber, fc.nat(300_000)),
  text: awkwardText.filter((text) => staysHome(text, [])),
  other: fc.option(wrongValue, { freq: 2, nil: undefined }),
});

/** Changes one value of the key, mostly for one of its type, so that the cursor still passes for genuine. */
function forged(cursor, { at, number, text, other }) {
  const replace = (value) => {
    if (value === null || typeof value !== 'object') {
      return { number, string: text, boolean: !value }[at % 5 ? typeof value : ''] ?? other;
    }
    const keys = Object.keys(value);
    const key = keys[Math.floor(at / 5) % keys.length];
    return Object.assign(value, { [key]: replace(value[key]) });
  };
  const [version, query, key] = JSON.parse(Buffer.from(cursor, 'base64url').toString());
  return Buffer.from(JSON.stringify([version, query, replace(key)])).toString('base64url');
}

describe.each(SERVERS.filter(({ name }) => name in PAGED))('$name', (server) => {
  test('a cursor with any key gets a page or a refusal', async () => {
    const { before, paged } = PAGED[server.name];
    const scene = await sceneOf(server);
    const subject = await startSubject(server.bundle, { ...scene, budget: 1000 });
    for (const call of before) await subject.call(...call);

    for (const [round, [name, args]] of paged.entries()) {
      const cursor = /ursor\\?": ?\\?"([\w-]+)/.exec(JSON.stringify(await subject.call(name, args)))?.[1];
      expect(cursor, name).toBeDefined();
      for (const each of sample(change, sized(10, 100), round)) {
        await subject.attempt('callTool', { name, arguments: { ...args, cursor: forged(cursor, each) } });
      }
    }
    const { requests, succeeded } = subject.counts;
    report(`cursors: ${server.name}: ${requests} altered, ${succeeded} gave a page`);
    await subject.expectSound();
  });
});
