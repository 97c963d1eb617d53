import { defineTool, prettyJson, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { say } from './shared.ts';

export const getEnv = defineTool(
  'get-env',
  {
    title: 'Show the environment',
    description:
      "Returns the server's environment variables as JSON, to check what a client passes on. Values are masked unless the server runs with --reveal-env.",
    inputSchema: z.object({
      prefix: z.string().default('').describe('Only the names that start with this.'),
    }),
    annotations: READS,
  },
  ({ prefix }, { environment }: Dependencies) =>
    say(
      prettyJson(Object.fromEntries(Object.entries(environment).filter(([name]) => name.startsWith(prefix)))),
    ),
);
