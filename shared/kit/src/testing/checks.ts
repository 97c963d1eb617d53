import { onTestFailed } from 'vitest';
import type { Session } from '../client/session.ts';
import { isRecord } from '../common/json.ts';
import { listSome } from '../common/wording.ts';

/** Prints the server's log if the test fails, with stacks on lines of their own. */
export function showLogOnFailure(log: () => string): void {
  onTestFailed(() => void (log() && process.stderr.write(`Server log:\n${log().replaceAll('\\n', '\n')}\n`)));
}

/** Fields that the kit may add to any result. */
const ADDED_BY_KIT = ['ignoredArguments', 'truncated'];

/** After listing the tools, the client checks each result against its schema. This makes it flag undeclared fields too. */
export async function checkResults<Checked extends Session>(session: Checked): Promise<Checked> {
  const { tools } = await session.client.listTools();
  const call = session.call.bind(session);
  session.call = async (name, ...rest) => {
    const reply = await call(name, ...rest);
    const schema = tools.find((tool) => tool.name === name)?.outputSchema;
    const fields = [...new Set(undeclaredFields(schema, reply.structuredContent, ''))].filter(
      (field) => !ADDED_BY_KIT.includes(field),
    );
    if (fields.length === 0) return reply;
    throw new Error(
      `${name} returned ${listSome(fields)}, which its outputSchema does not declare. Declare it, or leave it out.`,
    );
  };
  return session;
}

function undeclaredFields(schema: unknown, value: unknown, prefix: string): string[] {
  if (!isRecord(schema)) return [];
  if (Array.isArray(value)) return value.flatMap((item) => undeclaredFields(schema.items, item, prefix));
  const { properties, additionalProperties } = schema;
  if (!isRecord(value) || !isRecord(properties)) return [];
  return Object.entries(value).flatMap(([key, field]) =>
    key in properties || additionalProperties
      ? undeclaredFields(properties[key], field, `${prefix}${key}.`)
      : prefix + key,
  );
}
