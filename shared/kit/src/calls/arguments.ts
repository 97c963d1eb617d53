import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { UserError } from '../common/errors.ts';
import { orUndefined } from '../common/json.ts';
import { listSome, MAX_NAMED } from '../common/wording.ts';

/** Above this many values, validation stops at the first wrong one: an issue for each could fill the heap. */
const MAX_FULLY_REPORTED = 1000;

/** Parses synchronously, which is faster, unless the schema has an asynchronous refinement. */
export async function safeParse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  abortEarly: boolean,
) {
  const options: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly };
  return orUndefined(() => schema.safeParse(value, options)) ?? schema.safeParseAsync(value, options);
}

/** Parses a tool's or a prompt's arguments, or says which of them are wrong. */
export async function parseArguments(name: string, schema: z.ZodObject, value: unknown, size = 0) {
  const parsed = await safeParse(schema, value, size > MAX_FULLY_REPORTED);
  if (parsed.success) return parsed.data;
  const advice = `Correct this and call again; ${name} takes ${argumentNames(schema)}.`;
  throw new UserError(`Input validation error: ${describeIssues(parsed.error)}. ${advice}`);
}

export const argumentNames = ({ shape }: z.ZodObject): string =>
  Object.keys(shape).join(', ') || 'no arguments';

export function describeIssues({ issues }: z.ZodError): string {
  const problems = issues
    .slice(0, MAX_NAMED)
    .map(({ path, message }) => `${toDotPath(path) || 'arguments'}: ${message}`);
  return listSome(problems, issues.length, '; ');
}
