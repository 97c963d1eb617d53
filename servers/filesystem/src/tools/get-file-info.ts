import { stat } from 'node:fs/promises';
import { Pace, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { hashOfFile, MAX_HASHED_BYTES } from '../domain/hash.ts';
import { withFile } from '../domain/open-file.ts';
import { readingTool } from './define.ts';
import { path, plainOutput, reply } from './shared.ts';

export const getFileInfo = readingTool(
  'get_file_info',
  {
    title: 'File information',
    description:
      'Gives the size, times, kind and permissions of a path, and the hash that expectedHash takes.',
    inputSchema: z.object({ path }),
    outputSchema: plainOutput.extend({ hash: z.string().optional() }),
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path }, { sandbox }: Dependencies, ctx) => {
    const target = sandbox.resolve(path);
    const stats = await stat(target);
    // A file that may not be read still has its other facts.
    const hash =
      stats.isFile() && stats.size <= MAX_HASHED_BYTES
        ? await withFile(target, (file) => hashOfFile(file, new Pace(ctx))).catch(() => undefined)
        : undefined;
    const facts = {
      size: stats.size,
      created: stats.birthtime,
      modified: stats.mtime,
      accessed: stats.atime,
      isDirectory: stats.isDirectory(),
      isFile: stats.isFile(),
      permissions: (stats.mode & 0o777).toString(8).padStart(3, '0'),
      ...(hash && { hash }),
    };
    const lines = Object.entries(facts).map(([key, value]) => `${key}: ${value}`);
    return reply({ content: lines.join('\n'), hash });
  },
);
