import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { isReadOnly } from '../domain/access.ts';
import { lstatIfExists } from '../domain/open-file.ts';
import { waitAtMost } from '../domain/volumes.ts';
import { readingTool } from './define.ts';
import { plainOutput, reply } from './shared.ts';

const PATIENCE_MS = 1000;

export const listAllowedDirectories = readingTool(
  'list_allowed_directories',
  {
    title: 'Allowed directories',
    description: 'Lists the directories that this server may use, with everything below them.',
    inputSchema: z.object({}),
    outputSchema: plainOutput.extend({ notice: z.string().optional() }),
    paths: () => [],
    annotations: READS,
  },
  async (_args, { sandbox, policy, volumes }: Dependencies) => {
    const paths = [...new Set(sandbox.directories.map(({ real }) => real))];
    const states = paths.map(async (path) => {
      const answers = await waitAtMost(
        PATIENCE_MS,
        volumes.probe(path).then(() => true),
      );
      if (!answers) return `${path} is not responding. Check its volume or network connection.`;
      return (await lstatIfExists(path).catch(() => undefined)) ? [] : `${path} does not exist yet.`;
    });
    const notes = [
      ...(await Promise.all(states)).flat(),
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
