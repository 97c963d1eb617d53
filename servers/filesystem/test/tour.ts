import { temporaryDirectory } from '@plumbline-mcp/kit/testing';

export const tour = () => ({
  args: [
    temporaryDirectory({
      'a.txt': 'one\ntwo\n',
      'dot.png': Buffer.from(
        '89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000a49444154',
        'hex',
      ),
      'b/c.txt': '',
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
    ['delete_path', { path: 'e', recursive: true }],
    ['undo_change', { id: 'last' }],
    ['undo_change', {}],
    ['list_directory', { path: '.' }],
    ['list_directory_with_sizes', { path: '.', sortBy: 'size' }],
    ['directory_tree', { path: '.', depth: 1 }],
    ['search_files', { path: '.', pattern: '*.txt' }],
    ['get_file_info', { path: 'a.txt' }],
    ['list_allowed_directories', {}],
  ],
});

/** It needs a client with sampling. */
export const notToured = ['summarize_file'];
