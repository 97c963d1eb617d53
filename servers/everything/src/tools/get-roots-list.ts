import { defineTool, READS } from '@plumbline-mcp/kit';
import { ask, ROOTS_QUESTION } from '../protocol/questions.ts';
import { NO_ARGUMENTS, say } from './shared.ts';

export const getRootsList = defineTool(
  'get-roots-list',
  {
    title: "List the client's roots",
    description:
      'Asks the client for its roots and lists them. No file is opened. Needs the roots capability.',
    inputSchema: NO_ARGUMENTS,
    annotations: READS,
  },
  (_args, _dependencies, ctx) =>
    ask(ctx, { roots: ROOTS_QUESTION }, ({ roots: { roots } }) => {
      if (roots.length === 0) return say('The client supports roots but no roots are currently configured.');
      const entries = roots.map(
        ({ name, uri }, index) => `${index + 1}. ${name || 'Unnamed Root'}\n   URI: ${uri}`,
      );
      return say(`Current MCP Roots (${roots.length} total):\n\n${entries.join('\n\n')}`);
    }),
);
