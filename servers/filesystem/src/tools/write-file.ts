import { DESTROYS, prettyJson, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { write } from '../domain/change/write-append-edit.ts';
import { requireFileName } from '../domain/open-file.ts';
import { refusePartialReadAsContent } from '../domain/text/notices.ts';
import { changingTool } from './define.ts';
import {
  allowPlaceholder,
  changeReply,
  encoding,
  expectedHash,
  irreversible,
  path,
  shownPath,
  writeOutput,
} from './shared.ts';

/** Listed as a string, but for a JSON file models often send the value itself. */
const textOrJson = z
  .unknown()
  .refine(
    (value) => typeof value === 'string' || (typeof value === 'object' && value !== null),
    'expected string',
  )
  .meta({ type: 'string' });

export const writeFile = changingTool(
  'write_file',
  {
    title: 'Write a file',
    description:
      'Creates a file, with any missing parents, or replaces all of one. It keeps its permissions, encoding and line ends. To change a part, use edit_file.',
    inputSchema: z.object({
      path,
      content: textOrJson,
      encoding,
      lineEnds: z.enum(['lf', 'crlf']).optional().describe("Default: the file's own."),
      expectedHash,
      allowPlaceholder,
      irreversible,
    }),
    outputSchema: writeOutput,
    paths: ({ path }) => [path],
    annotations: { ...DESTROYS, idempotentHint: true },
  },
  async ({ path, content: given, ...options }, change) => {
    const file = change.resolveFile(path);
    requireFileName(path);
    if (typeof given !== 'string' && !/\.\w*json[c5]?$|\.(ipynb|webmanifest)$/i.test(file)) {
      throw new UserError(
        'Input validation error: content: expected string. Only a .json file takes an object or a list.',
      );
    }
    const content = typeof given === 'string' ? given : `${prettyJson(given)}\n`;
    refusePartialReadAsContent(content);
    const written = await write(change, file, content, options);
    return changeReply({
      content: `Successfully wrote to ${shownPath(change.sandbox, path)}`,
      ...written,
    });
  },
);
