import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { create } from '../domain/change/write.ts';
import { lstatIfExists } from '../domain/open-file.ts';
import { changingTool } from './define.ts';
import { changeOutput, changeReply, irreversible, path, shownPath } from './shared.ts';

export const createDirectory = changingTool(
  'create_directory',
  {
    title: 'Create a directory',
    description: 'Creates a directory with any missing parents. It is fine if it exists.',
    inputSchema: z.object({ path, irreversible }),
    outputSchema: changeOutput,
    paths: ({ path }) => [path],
    annotations: { ...ADDS, idempotentHint: true },
  },
  async ({ path }, change) => {
    const directory = change.resolveFile(path);
    const undoInfo = (await lstatIfExists(directory))?.isDirectory() ? {} : await create(change, directory);
    return changeReply({
      content: `Successfully created directory ${shownPath(change.sandbox, path)}`,
      ...undoInfo,
    });
  },
);
