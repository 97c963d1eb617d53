import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { PNG } from './setup.ts';

export const tour = () => ({
  args: [
    temporaryDirectory({
      'a.txt': 'one\ntwo\n',
      'dot.png': PNG,
      'b/c.txt': '',
      'costs.csv': 'item,cost\nrope,12\n',
    }),
  ],
  calls: [
    ['read_text_file', { path: 'a.txt', offset: 2 }],
    ['read_file', { path: 'a.txt' }],
    ['read_media_file', { path: 'dot.png' }],
    ['grep_files', { path: '.', pattern: 'two' }],
    ['write_file', { path: 'new.txt', content: 'one\n' }],
    ['read_multiple_files', { paths: ['a.txt', 'new.txt'] }],
    ['append_file', { path: 'new.txt', content: 'two\n' }],
    ['edit_file', { path: 'new.txt', edits: [{ oldText: 'one', newText: '1' }] }],
    ['create_directory', { path: 'd' }],
    ['copy_file', { source: 'new.txt', destination: 'd/copy.txt' }],
    ['move_file', { source: 'd', destination: 'e' }],
    ['replace_in_files', { path: 'e', pattern: 'two', replacement: '2' }],
    ['move_files', { moves: [{ source: 'e/copy.txt', destination: 'e/f/copy.txt' }] }],
    ['delete_path', { path: 'e', recursive: true }],
    ['undo_change', { id: 'last' }],
    ['undo_change', {}],
    ['list_directory', { path: '.' }],
    ['list_directory_with_sizes', { path: '.', sortBy: 'size' }],
    ['directory_tree', { path: '.', depth: 1 }],
    ['search_files', { path: '.', pattern: '*.txt' }],
    ['query_table', { path: 'costs.csv', sql: 'SELECT sum(cost) FROM t' }],
    ['get_file_info', { path: 'a.txt' }],
    ['list_allowed_directories', {}],
  ],
});

/** It needs a client with sampling. */
export const notToured = ['summarize_file'];
