import type { CallContext, Tool } from '@plumbline-mcp/kit';
import type { Dependencies, WalkDependencies } from './dependencies.ts';
import { withErrorAdvice } from './domain/errors.ts';

const PATH_ARGUMENTS = ['path', 'source', 'destination'];

const pathsIn = (args: object): string[] =>
  PATH_ARGUMENTS.flatMap((name) => (args as Record<string, string>)[name] ?? []);

/** Starts a handler once the volumes of its paths answer, and adds advice to the file system's errors. */
export function guarded<Args extends object, Result>(
  handler: (args: Args, dependencies: Dependencies, ctx: CallContext) => Result,
  { isChange = false } = {},
) {
  return withErrorAdvice(async (args: Args, dependencies: Dependencies, ctx: CallContext) => {
    const { sandbox, volumes, recover } = dependencies;
    const paths = [args, ...((args as { moves?: object[] }).moves ?? [])].flatMap(pathsIn);
    const ready = Promise.all([recover({ isChange }), ...paths.map((path) => volumes.reach(sandbox, path))]);
    await (isChange ? volumes.inOrder(ready) : ready);
    ctx.signal.throwIfAborted();
    return handler(args, dependencies, ctx);
  });
}

/** The same tool, run on a worker thread. It must also be in the table in walk.worker.ts. */
export const onWorker = (tool: Tool<WalkDependencies>): Tool<Dependencies> => ({
  ...tool,
  handler: (args, { walkers, sandbox }, ctx) => walkers.run(tool.name, args, sandbox, ctx),
});
