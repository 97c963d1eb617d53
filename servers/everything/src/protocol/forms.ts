import {
  type ElicitResult,
  fromJsonSchema,
  type InputRequest,
  type TextContent,
} from '@modelcontextprotocol/server';
import { prettyJson, textBlock } from '@plumbline-mcp/kit';

/** How an accepted answer fails the form that it was asked with, if it does. */
export function misfitOf(question: InputRequest, { action, content = {} }: ElicitResult): string | undefined {
  if (action !== 'accept' || question.method !== 'elicitation/create') return undefined;
  if (!('requestedSchema' in question.params)) return undefined;
  const schema = structuredClone(question.params.requestedSchema) as Parameters<typeof fromJsonSchema>[0];
  const outcome = fromJsonSchema(schema)['~standard'].validate(content);
  return 'issues' in outcome ? outcome.issues?.map(({ message }) => message).join(' ') : undefined;
}

const LABELS: Record<string, string> = {
  name: 'Name',
  check: 'Agreed to terms',
  agreeToTerms: 'Agreed to terms',
  favoriteColor: 'Favorite Color',
  email: 'Email',
  homepage: 'Homepage',
  birthdate: 'Birthdate',
  integer: 'Favorite Integer',
  number: 'Favorite Number',
};

export const STATUS_OF_FORM = {
  accept: 'User provided the requested information!',
  decline: 'User declined to provide the requested information.',
  cancel: 'User cancelled the elicitation dialog.',
};

/** What the user filled in, and what is wrong with it. */
export function describeInputs(question: InputRequest, answer: ElicitResult): TextContent[] {
  if (answer.action !== 'accept') return [];
  const lines = Object.entries(answer.content ?? {}).map(
    ([field, value]) => `- ${Object.hasOwn(LABELS, field) ? LABELS[field] : field}: ${value}`,
  );
  const misfit = misfitOf(question, answer);
  const warnings = misfit ? [`The answer does not fit the form: ${misfit}`] : [];
  return [`User inputs:\n${lines.join('\n')}`, ...warnings].map(textBlock);
}

export const rawResult = (answer: unknown): TextContent => textBlock(`\nRaw result: ${prettyJson(answer)}`);
