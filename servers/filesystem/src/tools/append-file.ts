import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { append } from '../domain/change/write-append-edit.ts';
import { requireFileName } from '../domain/open-file.ts';
import { changingTool } from './define.ts';
import { changeReply, encoding, expectedHash, irreversible, path, shownPath, writeOutput } from './shared.ts';

export const appendFile = changingTool(
  'append_file',
  {
    title: 'Append to a file',
    description:
      "Adds text at the end of a file, in the file's own encoding and line ends, creating it if need be. No line break is added.",
    inputSchema: z.object({ path, content: z.string(), encoding, expectedHash, irreversible }),
    outputSchema: writeOutput,
    paths: ({ path }) => [path],
    annotations: ADDS,
  },
  async ({ path, content, ...options }, change) => {
    const file = change.resolveFile(path);
    requireFileName(path);
    const written = await append(change, file, content, options);
    return changeReply({
      content: `Successfully appended to ${shownPath(change.sandbox, path)}`,
      ...written,
    });
  },
);
