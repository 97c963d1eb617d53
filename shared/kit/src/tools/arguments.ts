import type * as z from 'zod';
import { excerpt, UserError } from '../errors.ts';
import { listSome, MAX_NAMED } from '../wording.ts';

/** Above this many values, validation stops at the first that is wrong: a note on each could fill the heap. */
const MAX_FULLY_REPORTED = 1000;

/** Parses a tool's or a prompt's arguments, or says which of them to mend. */
export function parseArguments<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
  value: unknown,
  size = 0,
): z.output<Schema> {
  const options: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: size > MAX_FULLY_REPORTED };
  const parsed = schema.safeParse(value, options);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, MAX_NAMED).map(({ path, message }) => `${formatPath(path)}: ${message}`);
  const accepted = Object.keys(schema.shape).join(', ') || 'no arguments';
  throw new UserError(
    `Input validation error: ${listSome(problems, issues.length, '; ')}. Correct this and call again; ${name} takes ${accepted}.`,
  );
}

export function ignoredNotice(keys: string[]): string {
  const names = keys.slice(0, MAX_NAMED).map((key) => excerpt(key, 40));
  return `Ignored unknown arguments: ${listSome(names, keys.length)}.`;
}

function formatPath(path: PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').slice(1) || 'arguments';
}
