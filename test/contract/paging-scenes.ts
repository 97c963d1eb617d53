// For each server: much awkward data, and a call of each tool that pages through it. Every row holds a mark such as
// `ROW17;`, unless the call names another pattern.
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { html, serve } from '../../servers/fetch/test/site.ts';
import { ENV, emptyRepository } from '../../servers/git/test/repository.ts';

const rows = (count, make) => Array.from({ length: count }, (_, index) => make(`ROW${index};`, index));
const awkward = (mark) => `\t${mark} say("a \\"quoted\\"\tword", 'C:\\é\\日本')`;
const lines = (count) => `${rows(count, awkward).join('\n')}\n`;
const files = (count, content) => Object.fromEntries(rows(count, (mark) => [`many/${mark} it's é`, content]));

export const SCENES = {
  filesystem() {
    const root = temporaryDirectory({
      'long.txt': lines(3000),
      'rows.csv': `mark,n\n${rows(3000, (mark, n) => `${mark},${n}`).join('\n')}`,
      ...files(400, 'text'),
    });
    return {
      args: [root],
      async prepare(session) {
        for (const path of rows(70, (mark) => `written/${mark}`))
          await session.call('write_file', { path, content: '' });
      },
      calls: [
        ['read_text_file', { path: 'long.txt' }],
        ['read_file', { path: 'long.txt' }],
        ['list_directory', { path: 'many' }],
        ['list_directory_with_sizes', { path: 'many' }],
        ['search_files', { path: 'many', pattern: 'ROW*' }],
        ['grep_files', { path: 'long.txt', pattern: 'quoted' }],
        ['grep_files', { path: 'long.txt', pattern: 'quoted', compact: false }],
        ['read_text_file', { path: 'long.txt', lineNumbers: true }],
        ['list_directory_with_sizes', { path: 'many', sortBy: 'date' }],
        ['search_files', { path: 'many', duplicates: true }],
        ['query_table', { path: 'rows.csv', sql: 'SELECT * FROM t' }],
        ['undo_change', {}],
      ],
      // Its pages are a model's summaries.
      notListed: ['summarize_file'],
    };
  },

  git() {
    const repo = emptyRepository();
    repo.commit('Start', { 'staged.txt': '', 'unstaged.txt': '', 'both.txt': '' });
    for (const mark of rows(40, String)) repo.commit(`${awkward(mark).trim()}\n\n${awkward('').repeat(5)}`);
    repo.git('checkout', '-qb', 'theirs');
    repo.commit('Theirs', { 'both.txt': 'theirs\n' });
    repo.git('checkout', '-q', '-');
    const long = repo.commit('Long', { 'both.txt': lines(1500) });
    const input = rows(
      600,
      (mark) => `create refs/heads/${mark} ${long}\ncreate refs/tags/tag-${mark} ${long}\n`,
    ).join('');
    repo.run(['update-ref', '--stdin'], { input });
    const conflicted = repo.clone();
    try {
      conflicted.git('merge', 'origin/theirs');
    } catch {
      // It stops on the conflict.
    }
    repo.write({ 'staged.txt': lines(1500) });
    repo.git('add', 'staged.txt');
    repo.write({
      'unstaged.txt': lines(1500),
      ...Object.fromEntries(rows(500, (mark) => [`${mark} it's é`, ''])),
    });
    const repo_path = repo.path;
    return {
      args: ['-r', repo_path, '-r', conflicted.path],
      env: ENV,
      async prepare(session) {
        for (const branch_name of rows(45, (mark) => `${'long-name-'.repeat(6)}${mark}`))
          await session.call('git_create_branch', { repo_path, branch_name });
      },
      calls: [
        ['git_status', { repo_path }],
        ['git_grep', { repo_path, pattern: 'quoted' }],
        ['git_undo', { repo_path }],
        ['git_diff_unstaged', { repo_path }],
        ['git_diff_staged', { repo_path }],
        ['git_diff', { repo_path, target: 'HEAD~1..HEAD' }],
        ['git_log', { repo_path, max_count: 1000 }],
        ['git_show', { repo_path, revision: long }],
        ['git_show_file', { repo_path, path: 'both.txt' }],
        ['git_blame', { repo_path, path: 'both.txt' }],
        ['git_branch', { repo_path }],
        ['git_list', { repo_path, kind: 'tags', max_count: 1000 }],
        ['git_show_conflict', { repo_path: conflicted.path, path: 'both.txt' }],
      ],
    };
  },

  memory() {
    const entities = rows(120, (mark, index) => ({
      name: `e${index}`,
      entityType: 'thing',
      observations: [`${awkward(mark)}\n`],
    }));
    return {
      async prepare(session) {
        for (const entity of entities) await session.call('create_entities', { entities: [entity] });
        const relations = entities
          .slice(1)
          .map(({ name }) => ({ from: 'e0', to: name, relationType: 'has' }));
        await session.call('create_relations', { relations });
      },
      calls: [
        ['read_graph', {}],
        ['search_nodes', { query: 'quoted' }],
        ['open_nodes', { names: entities.map(({ name }) => name) }],
        ['traverse', { from: 'e0' }],
        ['list_changes', { limit: 1000 }],
      ],
    };
  },

  time() {
    const participants = [{ timezone: 'UTC', name: 'A "quoted"\tname' }];
    return {
      calls: [
        [
          'list_occurrences',
          { rule: 'FREQ=DAILY', start: '2027-01-01T09:00', count: 200 },
          /"datetime": ?"[^"]+"/g,
          200,
        ],
        [
          'list_clock_changes',
          { timezone: 'Europe/Oslo', after: '1981-01-01', count: 80 },
          /"utc": ?"[^"]+"/g,
          80,
        ],
        [
          'find_meeting_slots',
          { participants, from: '2027-01-04', until: '2027-04-01', count: 100 },
          /"start": ?"[^"]+"/g,
        ],
      ],
    };
  },

  async fetch() {
    const { origin: url } = await serve({ '/': html(`<pre>${lines(1500)}</pre>`) });
    return { args: ['--allow-host', '127.0.0.1'], calls: [['fetch', { url, max_length: 999_999 }]] };
  },
};
