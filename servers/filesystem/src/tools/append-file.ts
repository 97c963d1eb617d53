import { ADDS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { append } from '../domain/change/write-append-edit.ts';
import { requireFileName } from '../domain/open-file.ts';
import { changeReply, encoding, expectedHash, path, shownPath, writeOutput } from './shared.ts';

export const appendFile = defineTool(
  'append_file',
  {
    title: 'Append to a file',
    description:
      "Adds text at the end of a file, in the file's own encoding and line ends, creating it if need be. No line break is added.",
    inputSchema: z.object({ path, content: z.string(), encoding, expectedHash }),
    outputSchema: writeOutput,
    annotations: ADDS,
  },
  async ({ path, content, ...options }, workspace: Dependencies, ctx) => {
    const file = workspace.sandbox.resolve(path, 'write');
    requireFileName(path);
    const written = await append(workspace, file, content, options, new Pace(ctx));
    return changeReply({
      content: `Successfully appended to ${shownPath(workspace.sandbox, path)}`,
      ...written,
    });
  },
);
