import { type Tool, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';

/** The same tool, refused unless the server was started with --allow-remote. */
export const needingPermission = (
  tool: Tool<Dependencies>,
): Tool<Dependencies & { allowRemote: boolean }> => ({
  ...tool,
  handler(args, dependencies, ctx) {
    if (dependencies.allowRemote) return tool.handler(args, dependencies, ctx);
    throw new UserError('Remotes are switched off. Ask the user to start the server with --allow-remote.');
  },
});
