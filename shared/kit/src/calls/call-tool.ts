// https://modelcontextprotocol.io/specification/2026-07-28/server/tools#calling-tools
import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  ProtocolError,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { UserError } from '../common/errors.ts';
import { isRecord } from '../common/json.ts';
import type { CallContext } from '../definitions/context.ts';
import type { AnyToolResult, Tool } from '../definitions/tool.ts';
import { without } from '../results/budget.ts';
import { fitToolResult, textBlock } from '../results/content.ts';
import { fitResult } from '../results/pager.ts';
import { truncateText } from '../results/truncate.ts';
import { describeIssues, parseArguments, safeParse } from './arguments.ts';
import { recordCall } from './records.ts';
import { repairArguments } from './repair.ts';
import { budgetFor, explain, runCall } from './run.ts';
import type { ClientInfo } from './runtime.ts';
import { listNames, refuseIgnoredOptions } from './unknown-arguments.ts';

/** The whole life of a tool call: repair, validate, run, check, fit, and turn any failure into a result. */
export async function callTool<Dependencies>(
  client: ClientInfo<Dependencies>,
  tool: Tool<Dependencies>,
  given: Record<string, unknown>,
  request: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const { toolbox, definition, log } = client.service;
  const { name, deadlineMs } = tool;
  const record = recordCall(client, request, name);
  const host = client.hostOf(request);
  let budget = budgetFor(client, host);
  let ignored = '';
  let result: CallToolResult;
  try {
    const flag = toolbox.disabledBy(tool);
    if (flag) throw new UserError(`${name} is switched off by ${flag}. Ask the user to change that flag.`);
    const { value, unknown, size } = repairArguments(tool.inputSchema, given);
    refuseIgnoredOptions(definition, tool, unknown);
    ignored = listNames(unknown);
    if (ignored) budget = without(budget, `\n${ignoredNotice(ignored)}`);
    const args = await parseArguments(name, tool.inputSchema, value, size);
    const outcome = await runCall(client, request, { name, args, budget, deadlineMs }, (dependencies, ctx) =>
      runHandler(tool, args, dependencies, ctx),
    );
    if (isInputRequiredResult(outcome)) {
      record('input_required');
      return outcome;
    }
    await checkOutput(tool, outcome);
    result = fitToolResult(outcome, budget, client.revision, host);
  } catch (error) {
    if (error instanceof ProtocolError || request.mcpReq.signal.aborted) {
      record('error');
      throw error;
    }
    result = { isError: true, content: [textBlock(truncateText(budget, explain(log, name, error)))] };
  }
  record(result.isError ? 'error' : 'ok');
  if (!ignored) return result;
  const isOpen = isRecord(result.structuredContent) && !isClosed(toolbox.listingOf(tool).outputSchema);
  const structuredContent = isOpen
    ? { ...(result.structuredContent as object), ignoredArguments: ignored }
    : result.structuredContent;
  return { ...result, structuredContent, content: [...result.content, textBlock(ignoredNotice(ignored))] };
}

const ignoredNotice = (names: string): string => `Ignored unknown arguments: ${names}.`;

const isClosed = (schema?: Record<string, unknown>): boolean =>
  (schema?.additionalProperties ?? true) !== true;

/** `takePage` only estimates. If its page comes out too large, a tool that changes nothing runs again with less room. */
async function runHandler<Dependencies>(
  { handler, annotations }: Tool<Dependencies>,
  args: Record<string, unknown>,
  dependencies: Dependencies,
  ctx: CallContext,
): Promise<AnyToolResult | InputRequiredResult> {
  const first = await handler(args, dependencies, ctx);
  if (ctx.budget.paging?.by !== 'takePage' || !annotations.readOnlyHint || isInputRequiredResult(first))
    return first;
  return fitResult(ctx.budget, async (budget) =>
    budget.limit === ctx.budget.limit
      ? first
      : ((await handler(args, dependencies, { ...ctx, budget })) as AnyToolResult),
  );
}

/** A client would reject such a result with no hint of why. This is the server's bug, so it is logged under an id. */
async function checkOutput<Dependencies>({ name, outputSchema }: Tool<Dependencies>, result: AnyToolResult) {
  if (!outputSchema || result.isError) return;
  const { error } = await safeParse(outputSchema, result.structuredContent, true);
  if (error) throw new Error(`The result of ${name} does not fit its outputSchema: ${describeIssues(error)}`);
}
