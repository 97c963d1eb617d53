import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { appendFile } from './tools/append-file.ts';
import { copyFile } from './tools/copy-file.ts';
import { createDirectory } from './tools/create-directory.ts';
import { deletePath } from './tools/delete-path.ts';
import { directoryTree } from './tools/directory-tree.ts';
import { editFile } from './tools/edit-file.ts';
import { getFileInfo } from './tools/get-file-info.ts';
import { listAllowedDirectories } from './tools/list-allowed-directories.ts';
import { listDirectory } from './tools/list-directory.ts';
import { listDirectoryWithSizes } from './tools/list-directory-with-sizes.ts';
import { moveFile } from './tools/move-file.ts';
import { readMediaFile } from './tools/read-media-file.ts';
import { readMultipleFiles } from './tools/read-multiple-files.ts';
import { readFile, readTextFile } from './tools/read-text-file.ts';
import { searchFiles } from './tools/search-files.ts';
import { writeFile } from './tools/write-file.ts';

export const filesystemServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-filesystem',
  title: 'Filesystem',
  version: manifest.version,
  instructions: [
    'Reads, searches and changes files inside the directories that list_allowed_directories names.',
    'Paths may be absolute, start with ~, or be relative to the first of those.',
    'Find names with search_files, and read only the lines you need with offset and limit.',
    'Change part of a file with edit_file, which keeps every other byte.',
    'A result that ends in "[Partial result: ...]" is not the whole: it names the call that continues it.',
  ].join(' '),
  tools: [
    readFile,
    readTextFile,
    readMediaFile,
    readMultipleFiles,
    writeFile,
    editFile,
    createDirectory,
    listDirectory,
    listDirectoryWithSizes,
    directoryTree,
    moveFile,
    searchFiles,
    getFileInfo,
    listAllowedDirectories,
    appendFile,
    copyFile,
    deletePath,
  ],
};
