import {
  asPage,
  type CallContext,
  defineTool,
  type Tool,
  type ToolConfig,
  type ToolResult,
} from '@plumbline-mcp/kit';
import type * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import type { Repository } from '../domain/access/repository.ts';
import type { PageRequest } from '../domain/results/pages.ts';
import { textResult } from './shared.ts';

type Schema = z.ZodObject | undefined;
type Reply<Output extends Schema> = string | ToolResult<NoInfer<Output>>;

/** A tool that works in the repository at `repo_path`. A string that it returns is its text. */
export function repoTool<
  Input extends z.ZodObject,
  Output extends Schema = undefined,
  Given extends Dependencies = Dependencies,
>(
  name: string,
  config: ToolConfig<Input, Output>,
  handler: (
    repo: Repository,
    args: Omit<z.output<Input>, 'repo_path'>,
    ctx: CallContext,
    given: Given,
  ) => Promise<Reply<Output>>,
): Tool<Given> {
  return defineTool(name, config, async ({ repo_path, ...args }, given: Given, ctx) => {
    const reply = await handler(
      await given.repositories.open(repo_path as string | undefined, ctx),
      args,
      ctx,
      given,
    );
    return typeof reply === 'string' ? (textResult(reply) as ToolResult<Output>) : reply;
  });
}

/** One that returns the page at `cursor`. */
export function pagedTool<Input extends z.ZodObject, Output extends Schema = undefined>(
  name: string,
  config: ToolConfig<Input, Output>,
  handler: (
    repo: Repository,
    args: Omit<Omit<z.output<Input>, 'repo_path'>, 'cursor'>,
    request: PageRequest,
  ) => Promise<Reply<Output>>,
): Tool<Dependencies> {
  return repoTool(name, config, async (repo, { cursor, ...args }, { budget }) => {
    const page = await handler(repo, args, { tool: name, budget, cursor: cursor as string | undefined });
    return asPage(typeof page === 'string' ? (textResult(page) as ToolResult<Output>) : page);
  });
}
