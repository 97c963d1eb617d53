import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { explainDirectory, reviewFile } from './prompts.ts';
import { fileResource } from './resources.ts';
import { appendFile } from './tools/append-file.ts';
import { copyFile } from './tools/copy-file.ts';
import { createDirectory } from './tools/create-directory.ts';
import { deletePath } from './tools/delete-path.ts';
import { directoryTree } from './tools/directory-tree.ts';
import { editFile } from './tools/edit-file.ts';
import { getFileInfo } from './tools/get-file-info.ts';
import { grepFiles } from './tools/grep-files.ts';
import { listAllowedDirectories } from './tools/list-allowed-directories.ts';
import { listDirectory } from './tools/list-directory.ts';
import { listDirectoryWithSizes } from './tools/list-directory-with-sizes.ts';
import { moveFile } from './tools/move-file.ts';
import { moveFiles } from './tools/move-files.ts';
import { readMediaFile } from './tools/read-media-file.ts';
import { readMultipleFiles } from './tools/read-multiple-files.ts';
import { readFile, readTextFile } from './tools/read-text-file.ts';
import { replaceInFiles } from './tools/replace-in-files.ts';
import { searchFiles } from './tools/search-files.ts';
import { summarizeFile } from './tools/summarize-file.ts';
import { undoChange } from './tools/undo-change.ts';
import { writeFile } from './tools/write-file.ts';

export const filesystemServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-filesystem',
  title: 'Filesystem',
  version: manifest.version,
  instructions: [
    'Reads, searches and changes files inside the directories that list_allowed_directories names.',
    'Paths may be absolute, start with ~, or be relative to the first of those.',
    'Find text with grep_files and names with search_files, then read only the lines you need with offset and limit.',
    'Change part of a file with edit_file, which keeps every other byte, and many files with replace_in_files or move_files. undo_change reverts a mistake.',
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
    grepFiles,
    appendFile,
    copyFile,
    deletePath,
    undoChange,
    summarizeFile,
    replaceInFiles,
    moveFiles,
  ],
  resources: [fileResource],
  prompts: [reviewFile, explainDirectory],
  // The list of files follows the client's roots.
  capabilities: { resources: { listChanged: true } },
};
