import { serveWalks } from './domain/walk/serve-walks.ts';
import { directoryTree } from './tools/directory-tree.ts';
import { listDirectory } from './tools/list-directory.ts';
import { listDirectoryWithSizes } from './tools/list-directory-with-sizes.ts';
import { searchFiles } from './tools/search-files.ts';

const tools = [directoryTree, listDirectory, listDirectoryWithSizes, searchFiles];

serveWalks(Object.fromEntries(tools.map(({ name, onWorker }) => [name, onWorker])), {});
