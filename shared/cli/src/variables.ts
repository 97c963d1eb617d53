import { excerpt, UsageError } from '@plumbline-mcp/kit';

export const ENV_OPTION = {
  value: 'NAME=VALUE',
  repeatable: true,
  description: 'Give the server this environment variable.',
} as const;

export function readVariables(assignments: string[]): Record<string, string> {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [, name, value] = /^([^=\s]+)=(.*)$/s.exec(assignment) ?? [];
      if (name === undefined) throw new UsageError(`--env takes NAME=VALUE, not "${excerpt(assignment)}".`);
      return [name, value ?? ''];
    }),
  );
}
