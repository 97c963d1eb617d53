// How a client's params and answers fail the protocol's schema, in words.
import { type InputRequest, specTypeSchemas } from '@modelcontextprotocol/server';
import { listSome } from '@plumbline-mcp/kit';
import type * as z from 'zod';
import { enveloped, fieldsOf, type Request } from '../../domain/messages.ts';

type SpecType = keyof typeof specTypeSchemas;

const PARAMS_TYPES = new Map<string, SpecType>([
  ['initialize', 'InitializeRequestParams'],
  ['tools/call', 'CallToolRequestParams'],
  ['tools/list', 'PaginatedRequestParams'],
  ['prompts/get', 'GetPromptRequestParams'],
  ['prompts/list', 'PaginatedRequestParams'],
  ['resources/read', 'ReadResourceRequestParams'],
  ['resources/list', 'PaginatedRequestParams'],
  ['resources/templates/list', 'PaginatedRequestParams'],
  ['resources/subscribe', 'SubscribeRequestParams'],
  ['resources/unsubscribe', 'UnsubscribeRequestParams'],
  ['subscriptions/listen', 'SubscriptionsListenRequestParams'],
  ['completion/complete', 'CompleteRequestParams'],
  ['logging/setLevel', 'SetLevelRequestParams'],
  ['tasks/list', 'PaginatedRequestParams'],
  ['tasks/get', 'RelatedTaskMetadata'],
  ['tasks/result', 'RelatedTaskMetadata'],
  ['tasks/update', 'RelatedTaskMetadata'],
  ['tasks/cancel', 'RelatedTaskMetadata'],
  ['skills/list', 'PaginatedRequestParams'],
  ['skills/get', 'ResourceRequestParams'],
]);

const ANSWER_TYPES: Record<InputRequest['method'], SpecType> = {
  'roots/list': 'ListRootsResult',
  'elicitation/create': 'ElicitResult',
  'sampling/createMessage': 'CreateMessageResultWithTools',
};

export function paramsProblem({ method, params }: Request): string | undefined {
  const type = PARAMS_TYPES.get(method);
  const [info, capabilities] = [enveloped(params, 'clientInfo'), enveloped(params, 'clientCapabilities')];
  return sentence(method, [
    ...(type ? problemsOf(type, params, 'params') : []),
    ...(info === undefined ? [] : problemsOf('Implementation', info, 'clientInfo')),
    ...(capabilities ? problemsOf('ClientCapabilities', capabilities, 'clientCapabilities') : []),
  ]);
}

export const answerProblem = (method: InputRequest['method'], answer: unknown): string | undefined =>
  sentence(`the answer to ${method}`, problemsOf(ANSWER_TYPES[method], answer, 'result'));

const sentence = (where: string, problems: string[]): string | undefined =>
  problems.length > 0 ? `In ${where}, ${listSome(problems, problems.length, '; ')}.` : undefined;

function problemsOf(type: SpecType, value: unknown, name: string): string[] {
  const { issues = [] } = specTypeSchemas[type]['~standard'].validate(value);
  return (issues as z.core.$ZodIssue[]).map((issue) => {
    const path = issue.path.map(String);
    const given = path.reduce(
      (inner, key) => (Array.isArray(inner) ? inner[Number(key)] : fieldsOf(inner)[key]),
      value,
    );
    return `${[name, ...path].join('.')} ${given === undefined ? 'is missing' : demandOf(issue)}`;
  });
}

function demandOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_value') return `must be ${issue.values.map(String).join(' or ')}`;
  if (issue.code === 'invalid_union') return 'has none of the allowed forms';
  if (issue.code !== 'invalid_type') return `is not allowed (${issue.message})`;
  const kind = issue.expected === 'record' ? 'object' : issue.expected;
  return `must be ${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`;
}
