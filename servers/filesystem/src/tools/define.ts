// The three kinds of tool here. Each names the paths in its arguments, so that their volumes are known to answer, and
// no half-made change is in the way, before it runs.
import {
  asPage,
  type CallContext,
  defineTool,
  type Tool,
  type ToolConfig,
  type ToolResult,
} from '@plumbline-mcp/kit';
import type * as z from 'zod';
import type { Dependencies, WalkDependencies } from '../dependencies.ts';
import { type Change, runChange } from '../domain/change/change.ts';
import { withAdvice } from '../domain/errors.ts';
import { withSuggestion } from '../domain/suggestions.ts';
import { lexicalPaths } from '../domain/volumes.ts';

type Config<Input extends z.ZodObject, Output extends z.ZodObject> = ToolConfig<Input, Output> & {
  paths(args: z.output<Input>): string[];
};

type Handler<Input extends z.ZodObject, Output extends z.ZodObject, Given> = (
  args: z.output<Input>,
  given: Given,
  ctx: CallContext,
) => ToolResult<NoInfer<Output>> | Promise<ToolResult<NoInfer<Output>>>;

/** Runs `work` once `spellings` can be read, and adds advice to the file system's errors. */
export async function reading<Result>(
  dependencies: Dependencies,
  spellings: string[],
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const { sandbox, volumes, recovery } = dependencies;
  const paths = lexicalPaths(sandbox, spellings);
  for (const path of paths) await volumes.probe(path);
  await recovery.beforeRead(paths);
  return explained(dependencies, spellings, work);
}

async function explained<Result>(
  { sandbox }: Dependencies,
  spellings: string[],
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw await withSuggestion(withAdvice(error), sandbox, spellings);
  }
}

export function readingTool<
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  Given extends Dependencies,
>(
  name: string,
  { paths, ...config }: Config<Input, Output>,
  handler: Handler<Input, Output, Given>,
): Tool<Given> {
  return defineTool(name, config, (args, dependencies: Given, ctx) =>
    reading(dependencies, paths(args), () => handler(args, dependencies, ctx)),
  );
}

/** The handler runs under the locks of its paths, and may be started again before it has changed anything. */
export function changingTool<
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  Given extends Dependencies,
>(
  name: string,
  { paths, ...config }: Config<Input, Output>,
  handler: Handler<Input, Output, Change & Given>,
): Tool<Given> {
  return defineTool(name, config, (args, dependencies: Given, ctx) => {
    const call = { tool: name, spellings: paths(args), irreversible: args.irreversible === true };
    return explained(dependencies, call.spellings, () =>
      runChange(dependencies, call, ctx, (change) => handler(args, { ...dependencies, ...change }, ctx)),
    );
  });
}

/** A reading tool that runs on a worker thread. It must also be in the list in walk.worker.ts. */
export function walkingTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  name: string,
  config: Config<Input, Output>,
  onWorker: Handler<Input, Output, WalkDependencies>,
) {
  const tool = readingTool(name, config, async (args, { walkers, sandbox }: Dependencies, ctx) =>
    asPage(await walkers.run<ToolResult<Output>>('walk', name, args, sandbox, ctx)),
  );
  return { ...tool, onWorker };
}
