// https://modelcontextprotocol.io/specification/2026-07-28/server/tools#calling-tools
import type { CallToolResult, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server';
import { isInputRequiredResult, ProtocolError } from '@modelcontextprotocol/server';
import { UserError } from '../common/errors.ts';
import { isRecord } from '../common/json.ts';
import type { AnyToolResult, Tool } from '../definitions/tool.ts';
import { remainingBudget } from '../results/budget.ts';
import { fitToolResult, textBlock } from '../results/content.ts';
import { truncateText } from '../results/truncate.ts';
import { describeIssues, parseArguments, safeParse } from './arguments.ts';
import { repairArguments } from './repair.ts';
import { explain, recordCall, runCall } from './run.ts';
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
  let budget = client.budgetOf(request);
  let ignored = '';
  const notice = (): string => `Ignored unknown arguments: ${ignored}.`;
  let result: CallToolResult;
  try {
    const flag = toolbox.disabledBy(tool);
    if (flag) throw new UserError(`${name} is switched off by ${flag}. Ask the user to change that flag.`);
    const { value, unknown, size } = repairArguments(tool.inputSchema, given);
    refuseIgnoredOptions(definition, tool, unknown);
    ignored = listNames(unknown);
    if (ignored) budget = remainingBudget(budget, `\n${notice()}`);
    const args = await parseArguments(name, tool.inputSchema, value, size);
    const outcome = await runCall(client, request, { name, args, budget, deadlineMs }, (dependencies, ctx) =>
      tool.handler(args, dependencies, ctx),
    );
    if (isInputRequiredResult(outcome)) {
      record('input_required');
      return outcome;
    }
    await checkOutput(tool, outcome);
    result = tool.isUnfitted
      ? { content: [], ...outcome }
      : fitToolResult(outcome, budget, client.revision, client.hostOf(request));
  } catch (error) {
    if (error instanceof ProtocolError || request.mcpReq.signal.aborted) {
      record('error');
      throw error;
    }
    result = { isError: true, content: [textBlock(truncateText(budget, explain(log, name, error)))] };
  }
  record(result.isError ? 'error' : 'ok');
  if (!ignored) return result;
  const { structuredContent: value, content } = result;
  const isOpen =
    isRecord(value) && (toolbox.listingOf(tool).outputSchema?.additionalProperties ?? true) === true;
  const structuredContent = isOpen ? { ...value, ignoredArguments: ignored } : value;
  return { ...result, structuredContent, content: [...content, textBlock(notice())] };
}

/** A client would reject such a result with no hint of why. This is the server's bug, so it is logged under an id. */
async function checkOutput<Dependencies>({ name, outputSchema }: Tool<Dependencies>, result: AnyToolResult) {
  if (!outputSchema || result.isError) return;
  const { error } = await safeParse(outputSchema, result.structuredContent, true);
  if (error) throw new Error(`The result of ${name} does not fit its outputSchema: ${describeIssues(error)}`);
}
