import type * as z from 'zod';
import { excerpt, UserError } from '../errors.ts';
import { listSome, MAX_NAMED } from '../wording.ts';

/** Parses a tool's or a prompt's arguments, or says which of them to mend. */
export function parseArguments<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${formatPath(path)}: ${message}`);
  const accepted = Object.keys(schema.shape).join(', ') || 'no arguments';
  throw new UserError(
    `Input validation error: ${listSome(problems, problems.length, '; ')}. Correct this and call again; ${name} takes ${accepted}.`,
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
