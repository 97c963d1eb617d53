import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { recordCall } from '../calls/records.ts';
import { explain, runCall } from '../calls/run.ts';
import type { Connection } from '../connection.ts';
import { excerpt, UserError } from '../errors.ts';
import { type Budget, without } from '../results/budget.ts';
import { deliverable, textBlock } from '../results/content.ts';
import { pageOfNamed } from '../results/lists.ts';
import { boundText, overflows, prettyJson, shrinkJson } from '../results/overflow.ts';
import { ignoredNotice, parseArguments } from './arguments.ts';
import type { AnyToolResult, Tool } from './define.ts';
import { repairArguments } from './repair.ts';

export function serveTools<Dependencies>(server: Server, connection: Connection<Dependencies>): void {
  const { toolbox, settings } = connection.service;

  server.setRequestHandler('tools/list', ({ params }) => {
    const { items, nextCursor } = pageOfNamed('tools', toolbox.offered, params?.cursor, settings.pageSize);
    return { tools: items.map((tool) => toolbox.listingOf(tool)), nextCursor };
  });

  server.setRequestHandler('tools/call', ({ params }, request) => {
    const tool = toolbox.find(params.name);
    if (tool) return callTool(connection, tool, params.arguments ?? {}, request);
    const message = `Tool ${excerpt(params.name)} not found. tools/list names the tools of this server.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  });
}

/** The whole life of a tool call: repair, validate, run, bound, and turn any failure into a result. */
export async function callTool<Dependencies>(
  connection: Connection<Dependencies>,
  tool: Tool<Dependencies>,
  given: Record<string, unknown>,
  request: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const { toolbox, budget: wholeBudget, log } = connection.service;
  const record = recordCall(connection, request, tool.name);
  let notes: string[] = [];
  let budget = wholeBudget;
  let result: CallToolResult;
  try {
    const flag = toolbox.flagAgainst(tool);
    if (flag)
      throw new UserError(`${tool.name} is switched off by ${flag}. Ask the user to change that flag.`);
    const { value, ignored, size } = repairArguments(toolbox.inputSchemaOf(tool), given);
    notes = ignored.length > 0 ? [ignoredNotice(ignored)] : [];
    budget = without(wholeBudget, notes.join(''));
    const args = parseArguments(tool.name, tool.inputSchema, value, size);
    const call = { name: tool.name, args, budget, deadlineMs: tool.deadlineMs };
    const outcome = await runCall(connection, request, call, (dependencies, ctx) =>
      tool.handler(args, dependencies, ctx),
    );
    if (isInputRequiredResult(outcome)) {
      record('input_required');
      return outcome;
    }
    result = finish(outcome, budget, connection.revision);
  } catch (error) {
    if (error instanceof ProtocolError || request.mcpReq.signal.aborted) {
      record('error');
      throw error;
    }
    result = { isError: true, content: [textBlock(boundText(budget, explain(log, tool.name, error)))] };
  }
  record(result.isError ? 'error' : 'ok');
  return { ...result, content: [...result.content, ...notes.map(textBlock)] };
}

function finish(result: AnyToolResult, budget: Budget, revision: string): CallToolResult {
  const { structuredContent: value, content } = result;
  if (content) {
    // Media is not text for the model to read, and its structured twin must stay whole with it.
    const isText = content.every((block) => block.type === 'text');
    const structuredContent = value && isText && overflows(budget, value) ? shrinkJson(budget, value) : value;
    return { ...result, structuredContent, content: deliverable(content, budget, revision) };
  }
  const whole = prettyJson(value);
  const text = boundText(budget, whole);
  return {
    ...result,
    structuredContent: text === whole ? value : JSON.parse(text),
    content: [textBlock(text)],
  };
}
