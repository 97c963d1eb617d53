import { existsSync } from 'node:fs';
import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { isReadOnly } from '../domain/access.ts';
import { plainOutput, reply } from './shared.ts';

export const listAllowedDirectories = defineTool(
  'list_allowed_directories',
  {
    title: 'Allowed directories',
    description: 'Lists the directories that this server may use, with everything below them.',
    inputSchema: z.object({}),
    outputSchema: plainOutput.extend({ notice: z.string().optional() }),
    annotations: READS,
  },
  (_args, { sandbox, policy }: Dependencies) => {
    const paths = [...new Set(sandbox.directories.map(({ real }) => real))];
    const notes = [
      ...paths.filter((path) => !existsSync(path)).map((path) => `${path} does not exist yet.`),
      ...paths.filter((path) => isReadOnly(policy, path)).map((path) => `${path} is read-only.`),
      ...sandbox.notes,
    ];
    if (paths.length === 0)
      notes.push("Name a directory on the server's command line, or give the client a root.");
    return reply({
      content: `Allowed directories:\n${paths.join('\n')}`,
      notice: notes.join('\n') || undefined,
    });
  },
);
