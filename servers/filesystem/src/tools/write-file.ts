import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { write } from '../domain/change/rewrite.ts';
import { requireFileName } from '../domain/open-file.ts';
import { Pace } from '../domain/pace.ts';
import { refuseEchoedRead } from '../domain/text/notices.ts';
import { encoding, expectedHash, irreversible, path, reply, writeOutput } from './shared.ts';

export const writeFile = defineTool(
  'write_file',
  {
    title: 'Write a file',
    description:
      'Creates a file, with any missing parents, or replaces all of one. It keeps its mode, owner and encoding. To change a part, use edit_file.',
    inputSchema: z.object({ path, content: z.string(), encoding, expectedHash, irreversible }),
    outputSchema: writeOutput,
    annotations: { ...DESTROYS, idempotentHint: true },
  },
  async ({ path, content, ...options }, workspace: Dependencies, ctx) => {
    const file = workspace.sandbox.resolve(path, 'write');
    requireFileName(path);
    refuseEchoedRead(content);
    const written = await write(workspace, file, content, options, new Pace(ctx));
    return reply({ content: `Successfully wrote to ${path}`, ...written });
  },
);
